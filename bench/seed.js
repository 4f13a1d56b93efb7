import { Scratch } from "../test/support/scratch.js";
import { Journal } from "./journal.js";
import { addWorkedTasks } from "./worked-tasks.js";

const BODY =
  "Retry a failed upload three times, with a growing pause. Keep the last error for the log, and add a test.";
const STAGE = 50_000;
const ENTRIES_A_TASK = 9;

/** A scratch board with this many open tasks, as a team would leave them, at the end of a journal of about this many entries. */
export async function seed({ open, entries }) {
  const box = new Scratch();
  box.configure({ ceiling: "edit" });
  const journal = new Journal(box);
  let id = 0;
  while (journal.seq + open * ENTRIES_A_TASK < entries) {
    const task = String(++id);
    const details = { project: "shop", to: "codex", priority: "normal", permissions: "edit", body: BODY };
    journal.commit("claude", { type: "task.sent", task, subject: `Add a retry to upload client ${task}`, ...details });
    journal.commit("codex", { type: "task.changed", task, action: "claim", status: "working" });
    journal.commit("codex", {
      type: "task.changed",
      task,
      action: "done",
      status: "completed",
      body: "Added, with a test.",
    });
    journal.commit("claude", { type: "delivery.acknowledged", task, seq: journal.seq, to: "claude" });
    journal.commit("agentbridge", { type: "task.archived", task });
    if (journal.unwritten.length >= STAGE) await journal.flush();
  }
  addWorkedTasks(journal, id + 1, open);
  await journal.flush();
  // The person's desktop has had the news of these weeks.
  await box.run("courier");
  await addTeamwork(box);
  return box;
}

/** Ten each of reservations, guidance that stands, checkpoints and conventions. */
async function addTeamwork(box) {
  for (let index = 0; index < 10; index++) {
    const words = `${BODY} (${index})`;
    await box.json(["reserve", `src/part${index}`, `test/part${index}/*.js`, "--as", "gemini", "--minutes", "600"]);
    await box.json(["guide", "--to", index % 2 === 0 ? "all" : "codex", "--directive", words]);
    await box.json(["checkpoint", "--summary", words, "--as", "codex"]);
    await box.json(["memory", "add", words]);
  }
}
