import { Scratch } from "../test/support/scratch.js";
import { Journal } from "./journal.js";

const SENTENCE = "The upload client now waits longer after each failure, and keeps the last error for the log. ";
const RARE = "Zanzibar";
const BATCH = 5000;

/**
 * A board of this many items, which is harder than as many journal entries: nine in ten are posts, which take one entry
 * each. Every fifth text is too long for the archive, and has to be fetched from the journal.
 */
async function seedItems(items) {
  const box = new Scratch();
  const journal = new Journal(box);
  let archiving = [];
  for (let number = 1; number <= items; number++) {
    const id = String(number);
    const body = `${SENTENCE.repeat(number % 5 === 0 ? 12 : 1)}${number === 5 ? RARE : id}`;
    const details = { project: "shop", priority: "normal", body };
    if (number % 10 === 0) {
      journal.commit("claude", {
        type: "task.sent",
        task: id,
        subject: `Add retry ${id}`,
        to: "codex",
        permissions: "edit",
        ...details,
      });
      journal.commit("codex", { type: "task.changed", task: id, action: "claim", status: "working" });
      journal.commit("codex", { type: "task.changed", task: id, action: "done", status: "completed", body: "Added." });
      journal.commit("claude", { type: "delivery.acknowledged", task: id, seq: journal.seq, to: "claude" });
      archiving.push({ type: "task.archived", task: id });
    } else {
      journal.commit("codex", { type: "post.made", post: id, kind: "log", ...details });
      archiving.push({ type: "post.archived", post: id });
    }
    if (number % BATCH !== 0 && number !== items) continue;
    journal.commit("agentbridge", ...archiving);
    archiving = [];
    await journal.flush();
  }
  return box;
}

/** Milliseconds from spawn to exit, by label. `history` is a board from `seed`, with 100,000 entries. */
export async function searches(history, rounds) {
  const items = await seedItems(100_000);
  const cases = [
    ["100,000 entries, a rare word", history, "17000", /^1 match/],
    ["100,000 entries, a word in every task", history, "upload", /^\d{5} matches/],
    ["100,000 items, a rare word", items, RARE, /^1 match/],
    ["100,000 items, a word in every one", items, "upload", /^100000 matches/],
  ];
  try {
    const samples = Object.fromEntries(cases.map(([label]) => [label, []]));
    for (let round = 0; round < rounds; round++) {
      for (const [label, box, word, expected] of cases) {
        const start = performance.now();
        const { stdout } = await box.run(["search", word]);
        samples[label].push(performance.now() - start);
        if (!expected.test(stdout)) throw new Error(`search ${word}: ${stdout}`);
      }
    }
    return samples;
  } finally {
    items.remove();
  }
}
