// Made format-2/ with the built program, on Linux. Usage, from the checkout, so that no path of the machine gets into it:
//   bwrap --dev-bind / / --tmpfs /home --unshare-uts --hostname laptop node test/released/make-format-2.js
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";
import { askingAgent } from "../support/asking.js";
import { processesIn } from "../support/processes.js";
import { CHECKOUT, preload, Scratch, until } from "../support/scratch.js";

const FOLDER = fileURLToPath(new URL("format-2", import.meta.url));
const FILES = ["activity.jsonl", "board.json", "head", "archive"];
const LONG = `Größe 日本語 ${"A text that stays in the journal. ".repeat(20)}The end.`;
const SECRET = "correct-horse-battery";
/** Does a task by adding a line to notes.txt. */
const HELPER = `const fs = require("node:fs");
const id = /claim (\\d+)/.exec(fs.readFileSync(0, "utf8"))?.[1];
const bridge = (...args) => require("node:child_process").spawnSync("agentbridge", args);
if (id) bridge("claim", id), fs.appendFileSync("notes.txt", "Task " + id + "\\n"), bridge("done", id, "--result", "Noted.");
console.log("An answer.");`;

const box = new Scratch({ parent: "/home" });
const [shown, workflows] = [[], []];
const clockAt = (time) => ({ ...preload("clock.cjs"), CLOCK_SHIFT_MS: String(time - Date.now()) });
const journal = () => readFileSync(join(FOLDER, "data", "activity.jsonl"), "utf8");
const settled = () => until(() => processesIn(box.root).length === 0);
const run = async (...commands) => {
  for (const command of commands) await box.json(command);
};
async function send(subject, ...flags) {
  const { id } = await box.json(["send", "--subject", subject, ...flags]);
  shown.push(id);
  return id;
}
const toCodex = (subject, ...flags) => send(subject, "--as", "claude", "--to", "codex", "--no-wake", ...flags);
const shows = (id, text) =>
  until(async () => (await box.run(["show", id])).stdout.includes(text), { timeout: 15_000 }).catch(async () => {
    throw new Error(`It does not say ${text}: ${(await box.run(["show", id])).stdout}`);
  });
const reaches = (id, status) => until(async () => (await box.json(["show", id])).status === status);

async function prepare() {
  for (const name of ["git", "sh", "bwrap", "socat"]) symlinkSync(which.sync(name), join(box.bin, name));
  box.write(join(box.project, "notes.txt"), "Notes\n");
  const person = ["-c", "user.name=Person", "-c", "user.email=person@example.com"];
  for (const line of ["init -q", "add -A", "commit -qm Start"])
    execFileSync("git", [...person, ...line.split(" ")], { cwd: box.project, env: box.env });
  const helper = { command: "node", args: ["-e", HELPER], permissions: ["read-only", "edit"] };
  const { bot } = askingAgent(box, ["?make deploy", "?make clean"]).agents;
  // A run's record has its command line.
  bot.args[0] = box.write("bot.cjs", readFileSync(bot.args[0]));
  box.configure({
    agents: { helper, bot },
    projects: { [box.project]: { check: "node --version" } },
  });
  // Housekeeping archives a post only once it is old.
  for (const command of ["checkpoint --as codex --summary Earlier", "reset"])
    await box.json(command, { env: clockAt(Date.now() - 40 * 24 * 3600_000) });
  await run("agents add tester --skills review --strengths careful", "who-coordinates claude");
  await box.hook("codex", "SessionStart", "codex-1");
}

async function archiveSome() {
  const id = await send("Archived", "--to", "codex", "--no-wake", "--body", LONG, "--key", "once");
  await run(`claim ${id} --as codex`, ["done", id, "--as", "codex", "--no-wake", "--result", LONG]);
  await reaches(id, "completed");
  await settled();
  await run("clean --all");
}

async function talk() {
  const asked = await toCodex("A thread", "--reviewer", "claude", "--priority", "urgent");
  const say = (verb, name, ...flags) => [verb, asked, "--as", name, "--no-wake", ...flags];
  await run(`claim ${asked} --as codex`, say("question", "codex", "--body", LONG));
  await run(say("answer", "claude", "--body", "Three."), say("comment", "claude", "--body", `Use ${SECRET} for it.`));
  await run(say("done", "codex", "--result", "Done."));
  await reaches(asked, "review_requested");
  await run(say("review", "claude", "--verdict", "changes", "--body", "Test it."));
  await toCodex("Held back", "--after", asked, "--max-time", "900");
  await send(
    "With a budget",
    "--to",
    "claude",
    "--no-wake",
    "--after",
    asked,
    "--max-cost",
    "2",
    "--max-tokens",
    "50000",
  );
  await run(`cancel ${await toCodex("Canceled")} --as claude --no-wake`);
  await run(["guide", "--to", "codex", "--no-wake", "--directive", LONG], "message --to tester --body Hello");
  await run("memory add Tabs", "reserve src/api --as codex --minutes 600");
}

async function runAndLand() {
  await reaches(await send("Landed", "--to", "helper", "--max-time", "600"), "completed");
  const undone = await send("Undone", "--to", "helper");
  await reaches(undone, "completed");
  await settled();
  await run(`undo ${undone}`);
  await reaches(await send("Waits for review", "--to", "helper", "--reviewer", "human"), "review_requested");

  const { taskId: asking } = await box.json("dispatch bot Deploy --permissions edit --in-place");
  shown.push(asking);
  for (const [verb, command] of Object.entries({ allow: "make deploy", deny: "make clean" })) {
    await shows(asking, `> ${command}`);
    await run([verb, asking]);
  }
  await reaches(asking, "completed");
  await run("ask helper Why?");

  const steps = [{ id: "plan", agent: "helper", prompt: "Plan {{task}}" }];
  const workflow = (name, list) => box.write(`${name}.json`, JSON.stringify({ name, steps: list }));
  workflows.push((await box.json(["workflow", "run", workflow("short", steps), "--task", "it"])).workflowId);
  const approved = workflow("approved", [...steps, { id: "ok", after: ["plan"], approval: "Go on?" }]);
  const { workflowId: id } = await box.json(["workflow", "run", approved, "--task", "it", "--detach"]);
  workflows.push(id);
  await settled();
}

async function bringIn() {
  const times = { created_at: "2026-03-01T10:00:00Z", updated_at: "2026-03-01T10:05:00Z" };
  const issues = [
    { id: "bd-a", title: "Old and closed", status: "closed", close_reason: "Fixed.", ...times },
    { id: "bd-b", title: "Old and open", description: LONG, labels: ["cli"], ...times },
    { id: "bd-c", title: "Old and held", dependencies: [{ depends_on_id: "bd-b" }], ...times },
  ];
  await box.json("import -", { input: issues.map((issue) => `${JSON.stringify(issue)}\n`).join("") });
  shown.push(...issues.map(({ id }) => id));
  // Enough of them for board.json to have pages.
  const list = Array.from({ length: 128 }, (_, index) => `- [ ] Item ${index + 1}\n`).join("");
  await run(["import", box.write(join(box.project, "PLAN.md"), list), "--to", "tester"]);
  await box.json("redact --text-file -", { input: SECRET });
  await settled();
}

/** From a copy on another machine, which has neither the settings nor the tasks' code. */
async function answersOf(at) {
  const other = new Scratch();
  try {
    cpSync(join(FOLDER, "data"), other.data, { recursive: true });
    other.configure({ wake: { enabled: false } });
    const env = clockAt(at);
    const lists = ["board --all --limit 25", "runs", "memory list", "project list", "reserve --all"];
    const commands = [
      ...lists,
      ...workflows.map((id) => `workflow show ${id}`),
      ...shown.map((id) => `show ${id} --full`),
      "search 日本語",
      "search Use",
      "export -",
    ];
    const answers = {};
    for (const command of commands) {
      const { exportedAt, ...answer } = await other.json(`${command} --as devin`, { cwd: other.home, env });
      answers[command] = answer;
    }
    await until(() => processesIn(other.root).length === 0);
    // The answers would then depend on when a courier gets its turn.
    if (other.read("activity.jsonl") !== journal()) throw new Error("Reading the copy has changed it.");
    return answers;
  } finally {
    other.remove();
  }
}

try {
  for (const step of [prepare, archiveSome, talk, runAndLand, bringIn]) await step();
  rmSync(FOLDER, { recursive: true, force: true });
  for (const name of FILES) cpSync(join(box.data, name), join(FOLDER, "data", name), { recursive: true });
  const at = new Date();
  // A reply names a worktree only while that exists.
  box.remove();
  const answers = JSON.stringify({ at, answers: await answersOf(at) }, null, 1);
  writeFileSync(join(FOLDER, "answers.json"), `${answers}\n`);
  const all = answers + journal();
  for (const text of [SECRET, CHECKOUT, process.execPath]) if (all.includes(text)) throw new Error(`It holds ${text}.`);
} finally {
  box.remove();
}
