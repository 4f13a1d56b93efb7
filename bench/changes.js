import { setTimeout as delay } from "node:timers/promises";

/** Milliseconds from the time in a new task's commit until the time that `shown` gives for its subject, for each round. */
export async function changes(box, rounds, shown) {
  const milliseconds = [];
  for (let round = 0; round < rounds; round++) {
    // So that a round does not pay for the one before.
    await delay(500);
    const subject = `Change-${Date.now()}`;
    const [shownAt, sent] = await Promise.all([
      shown(subject),
      box.json(["send", "--as", "claude", "--to", "human", "--subject", subject, "--priority", "urgent", "--no-wake"]),
    ]);
    milliseconds.push(shownAt - Date.parse(sent.createdAt));
    await box.json(["cancel", sent.id, "--as", "claude", "--no-wake"]);
  }
  return milliseconds;
}
