// Plays a hand-off between two agents on a scratch board. Every line is a process of its own.
// Usage: node scripts/demo.js [PROGRAM], where PROGRAM is an installed copy to run instead of the checkout's.
import { symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { styleText } from "node:util";
import which from "which";
import { Scratch } from "../test/support/scratch.js";

const paint = (style, text) => (process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text);

const box = new Scratch({ program: process.argv[2] });
/** What each host sets for the commands and hooks of a session. */
const SESSIONS = {
  claude: { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "claude-1" },
  codex: { CODEX_THREAD_ID: "codex-1" },
};
const styleOf = (name) => ["bold", name === "claude" ? "yellow" : "cyan"];
const hook = (name, event) => box.hook(name, event, `${name}-1`, { env: SESSIONS[name] });

function start(name, args) {
  const line = args.map((word) => (/^[\w-]+$/.test(word) ? word : `"${word}"`)).join(" ");
  console.log(paint(styleOf(name), `\n${name}$ agentbridge ${line}`));
  return box.run(args, { env: SESSIONS[name] });
}

async function finish(ended) {
  const { code, stdout, stderr } = await ended;
  console.log((stdout + stderr).trimEnd());
  if (code !== 0) throw new Error(`The command exited with code ${code}.`);
}

const play = (name, ...args) => finish(start(name, args));

async function toolCallOf(name) {
  const { text } = await hook(name, "PostToolUse");
  console.log(`${paint(styleOf(name), `\nAfter its next tool call, ${name}'s hook tells it:`)}\n${text}`);
}

try {
  const git = which.sync("git", { nothrow: true });
  if (git) {
    symlinkSync(git, join(box.bin, basename(git)));
    await box.spawn(git, ["init", "--quiet"]).ended;
  }
  console.log("This script plays two open sessions, claude and codex, on a scratch board. No model is called.");
  for (const name of Object.keys(SESSIONS)) await hook(name, "UserPromptSubmit");

  await play(
    "claude",
    "send",
    "--to",
    "codex",
    "--reviewer",
    "claude",
    "--subject",
    "Add a retry to the upload client",
  );
  await toolCallOf("codex");
  await play("codex", "claim");
  const waiting = start("claude", ["wait", "1"]);
  console.log("(blocks until the task needs claude)");
  await play("codex", "question", "--body", "How many tries?");
  console.log(paint(styleOf("claude"), "\nclaude's wait returns:"));
  await finish(waiting);
  await play("claude", "answer", "--body", "Three, with a growing pause.");
  await toolCallOf("codex");
  box.write(join(box.project, "src", "upload.ts"), "export const TRIES = 3;\n");
  await play("codex", "done", "--result", "It tries three times now.");
  await play("claude", "review", "--verdict", "changes", "--body", "Please add a test.");
  await play("codex", "claim");
  box.write(join(box.project, "src", "upload.test.ts"), 'import "./upload.ts";\n');
  await play("codex", "done", "--result", "Three tries, with a test.");
  await toolCallOf("claude");
  await play("claude", "review", "--verdict", "approve");
  const { status, thread } = await box.json("show 1");
  console.log(`\nTask 1 is ${status}, after: ${thread.map(({ kind }) => kind).join(", ")}.`);
} finally {
  box.remove();
}
