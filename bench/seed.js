import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Scratch } from "../test/support/scratch.js";

const BODY =
  "Retry a failed upload three times, with a growing pause. Keep the last error for the log, and add a test.";
const STAGE = 50_000;

/** A scratch board with this many open tasks, at the end of a journal of this many entries. */
export async function seed({ open, entries }) {
  const box = new Scratch();
  box.configure({ ceiling: "edit" });
  mkdirSync(box.data, { mode: 0o700 });
  let lines = [];
  let seq = 0;
  const flush = async () => {
    appendFileSync(join(box.data, "activity.jsonl"), lines.join(""));
    lines = [];
    // The product itself derives board.json and the archive.
    await box.json("status --oneliner");
  };
  const commit = (name, ...events) => {
    const prev = seq === 0 ? null : `c${seq}`;
    seq++;
    lines.push(`${JSON.stringify({ v: 1, seq, id: `c${seq}`, prev, at: new Date(), actor: { name }, events })}\n`);
  };
  let id = 0;
  const send = (to) => {
    const task = String(++id);
    const details = { project: "shop", to, priority: "normal", permissions: "edit" };
    commit("claude", {
      type: "task.sent",
      task,
      subject: `Add a retry to upload client ${task}`,
      body: BODY,
      ...details,
    });
    return task;
  };

  commit("claude", { type: "project.added", name: "shop", root: box.project });
  while (seq + open < entries) {
    const task = send("codex");
    commit("codex", { type: "task.changed", task, action: "claim", status: "working" });
    commit("codex", { type: "task.changed", task, action: "done", status: "completed", body: "Added, with a test." });
    commit("claude", { type: "delivery.acknowledged", task, seq, to: "claude" });
    commit("agentbridge", { type: "task.archived", task });
    if (lines.length >= STAGE) await flush();
  }
  for (let index = 0; index < open; index++) send(index % 2 === 0 ? "codex" : "gemini");
  await flush();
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
