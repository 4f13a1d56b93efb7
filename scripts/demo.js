// Plays a hand-off between two agents on a scratch board. Every line is a process of its own.
// Usage: node scripts/demo.js [PROGRAM], where PROGRAM is an installed copy to run instead of the checkout's.
import { styleText } from "node:util";
import { Scratch } from "../test/support/scratch.js";

const paint = (style, text) => (process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text);

const box = new Scratch({ program: process.argv[2] });
// Both agents are played by this script, so there is nobody to launch.
box.configure({ wake: { enabled: false } });

function start(name, args) {
  const line = args.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word}"`)).join(" ");
  console.log(paint(["bold", name === "claude" ? "yellow" : "cyan"], `\n${name}$ agentbridge ${line}`));
  return box.run(args, { env: { AGENTBRIDGE_AGENT: name } });
}

async function finish(ended) {
  const { code, stdout, stderr } = await ended;
  console.log((stdout + stderr).trimEnd());
  if (code !== 0) throw new Error(`The command exited with code ${code}.`);
}

const play = (name, ...args) => finish(start(name, args));

try {
  await play(
    "claude",
    "send",
    "--to",
    "codex",
    "--subject",
    "Add a retry to the upload client",
    "--body",
    "Uploads fail on a bad line.",
  );
  await play("codex", "inbox");
  await play("codex", "claim");
  const waiting = start("claude", ["wait", "1"]);
  console.log("(blocks until the task needs claude)");
  await play("codex", "question", "--body", "How many tries?");
  console.log(paint(["bold", "yellow"], "\nclaude's wait returns:"));
  await finish(waiting);
  await play("claude", "answer", "--body", "Three, with a growing pause.");
  await play("codex", "review", "--body", "It tries three times now.");
  await play("claude", "review", "--verdict", "changes", "--body", "Please add a test.");
  await play("codex", "claim");
  await play("codex", "done", "--result", "Three tries, with a test.", "--files", "src/upload.ts");
  await play("claude", "inbox");
  const { status, thread } = await box.json("show 1");
  console.log(`\nTask 1 is ${status}, after: ${thread.map(({ kind }) => kind).join(", ")}.`);
} finally {
  box.remove();
}
