// Plays a hand-off between two agents on a scratch board, and then two tasks that land side by side.
// Every line is a process of its own.
// Usage: node scripts/demo.js [PROGRAM], where PROGRAM is an installed copy to run instead of the checkout's.
import { appendFileSync, readFileSync, symlinkSync } from "node:fs";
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
/** Stands in for a headless agent. */
const HELPER = `const fs = require("node:fs");
const prompt = fs.readFileSync(0, "utf8");
const [[, id], [, name, value]] = [/claim (\\d+)/.exec(prompt), /Set (\\w+) to (\\d+)/.exec(prompt)];
const bridge = (...args) => require("node:child_process").spawnSync(process.execPath, [${JSON.stringify(box.program)}, ...args]);
bridge("claim", id);
fs.writeFileSync("settings.txt", fs.readFileSync("settings.txt", "utf8").replace(RegExp(name + " = .*"), name + " = " + value));
bridge("done", id, "--result", "It is " + value + " now.");`;
const CHECK = 'process.exit(Number(/= 0/.test(require("node:fs").readFileSync("settings.txt", "utf8"))));\n';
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

function abridged({ stdout, ...ending }) {
  return { ...ending, stdout: [...(stdout.match(/^(Task|Check|Landed)\b.*/gm) ?? []), "…"].join("\n") };
}

const play = (name, ...args) => finish(start(name, args));

async function toolCallOf(name) {
  const { text } = await hook(name, "PostToolUse");
  console.log(`${paint(styleOf(name), `\nAfter its next tool call, ${name}'s hook tells it:`)}\n${text}`);
}

/** Two headless runs edit one file at once, each in a worktree, while the person has an edit of their own in it. */
async function landSideBySide(git) {
  const settings = box.write(join(box.project, "settings.txt"), "tries = 3\n\ntimeout = 10\n\ncolour = red\n");
  box.write(join(box.project, "check.cjs"), CHECK);
  const author = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"];
  for (const args of [
    ["add", "--all"],
    [...author, "commit", "--message", "Begin"],
  ])
    await box.spawn(git, args).ended;
  box.configure({
    agents: { helper: { command: process.execPath, args: ["-e", HELPER], permissions: ["read-only", "edit"] } },
    projects: { [box.project]: { check: "node check.cjs" } },
  });
  console.log(
    "\nNow claude hands two pieces to a scripted helper. Each run gets a worktree, and is checked before it lands.",
  );
  for (const subject of ["Set tries to 5", "Set timeout to 30"])
    await play("claude", "send", "--to", "helper", "--subject", subject);
  appendFileSync(settings, "# My own edit.\n");
  console.log("\nMeanwhile you add a line to settings.txt.");
  for (const id of ["2", "3"]) await finish(start("claude", ["wait", id]).then(abridged));
  const show = () =>
    console.log(`\nsettings.txt now has: ${readFileSync(settings, "utf8").trim().split(/\n+/).join(", ")}`);
  show();
  await play("claude", "undo", "2");
  show();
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
  if (git) await landSideBySide(git);
} finally {
  box.remove();
}
