// Backlog.md, a task board of Markdown files for coding agents, beside ours.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTS_FOLDER } from "../test/real/hosts/pinned.js";
import { Scratch } from "../test/support/scratch.js";
import { execute } from "./commands.js";
import { header, median, row } from "./table.js";

const PACKAGE = "backlog.md@1.52.0";
const FOLDER = join(HOSTS_FOLDER, "backlog");
const TASKS = 1000;
const ROUNDS = 5;

/** `ours` is a board with as many open tasks. Backlog.md has no claim, so an edit of status and assignee stands in. */
export function printBacklog(ours) {
  const theirs = new Scratch();
  try {
    const program = install();
    const backlog = (...args) => execute(theirs, [program, ...args]).value;
    const bridge = (...args) => execute(ours, [ours.program, ...args]);
    fill(theirs, backlog);
    const samples = { node: [], "An agent's open tasks": [], "Adding a task": [], "Taking a task": [] };
    for (let round = 1; round <= ROUNDS; round++) {
      const sent = bridge("send", "--as", "claude", "--to", "codex", "--subject", "Measure", "--no-wake");
      const [, id] = /task (\d+)/.exec(sent.stdout);
      samples.node.push(execute(ours, ["-e", "0"]).value);
      samples["Adding a task"].push([sent.value, backlog("task", "create", "Measure", "-a", "codex")]);
      samples["Taking a task"].push([
        bridge("claim", id, "--as", "codex").value,
        backlog("task", "edit", `${round}`, "-s", "In Progress", "-a", "codex"),
      ]);
      samples["An agent's open tasks"].push([
        bridge("board", "--as", "codex", "--status", "pending").value,
        backlog("task", "list", "-a", "codex", "-s", "To Do", "--plain"),
      ]);
      bridge("done", id, "--as", "codex");
    }
    const { node, ...commands } = samples;
    header("With 1,000 open tasks", "agentbridge", PACKAGE);
    for (const [label, pairs] of Object.entries(commands))
      row(label, ...[0, 1].map((side) => `${(median(pairs.map((pair) => pair[side])) / median(node)).toFixed(1)}×`));
  } finally {
    theirs.remove();
  }
}

function install() {
  const home = join(FOLDER, "node_modules", "backlog.md");
  const flags = ["--no-audit", "--no-fund", "--ignore-scripts", "--loglevel=error"];
  if (!existsSync(home)) execFileSync("npm", ["install", "--prefix", FOLDER, ...flags, PACKAGE]);
  return join(home, JSON.parse(readFileSync(join(home, "package.json"), "utf8")).bin.backlog);
}

/** Copies of a task that it has made itself, as its own command would take half an hour. */
function fill(box, backlog) {
  box.project = box.folder("plain");
  backlog("init", "shop", "--no-git", "--defaults", "--integration-mode", "none");
  backlog("task", "create", "Add a retry", "-a", "codex", "-d", "Retry a failed upload three times.");
  const folder = join(box.project, "backlog", "tasks");
  const [name] = readdirSync(folder);
  const text = readFileSync(join(folder, name), "utf8");
  for (let id = 2; id <= TASKS; id++) {
    const copy = text.replace(/(task-)1\b/i, `$1${id}`).replace("codex", id % 2 === 0 ? "gemini" : "codex");
    box.write(join(folder, name.replace(/(task-)1\b/i, `$1${id}`)), copy);
  }
}
