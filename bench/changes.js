import { setTimeout as delay } from "node:timers/promises";

/** Milliseconds from the time that `commit` gives for storing a new subject until the time that `shown` gives, for each round. */
async function changes(rounds, shown, commit) {
  const milliseconds = [];
  for (let round = 0; round < rounds; round++) {
    // So that a round does not pay for the one before.
    await delay(500);
    const subject = `Change-${Date.now()}`;
    const [shownAt, storedAt] = await Promise.all([shown(subject), commit(subject)]);
    milliseconds.push(shownAt - Date.parse(storedAt));
  }
  return milliseconds;
}

export function sends(box, rounds, shown) {
  return changes(rounds, shown, async (subject) => {
    const sent = await box.json(["send", "--as", "claude", "--to", "codex", "--subject", subject, "--no-wake"]);
    return sent.createdAt;
  });
}

/** Edits the first task that `screen` names. A new one would come after thousands of others, and never show. */
export function edits(box, rounds, shown, screen) {
  const [, id] = /upload client (\d+)/.exec(screen);
  return changes(rounds, shown, async (subject) => {
    // Outside any project, the tasks of all can be named.
    const edited = await box.json(["edit", id, "--subject", subject], { cwd: box.home });
    return edited.updatedAt;
  });
}
