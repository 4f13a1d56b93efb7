// The bytecode that the build stores. Loading it takes time in proportion to its size, so it holds only the functions
// that a rehearsal has called. V8 compiles any other when it is first called.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** These commands get bytecode of their own for each bundle that they load. That takes 0.6 MB each, so all others share theirs. */
const OWN_BYTECODE = [
  "status",
  "inbox",
  "board",
  "send",
  "claim",
  "done",
  "hook",
  "ask",
  "run",
  "show",
  "search",
  "raw-log",
];
/** A rehearsal has no real capture, no team's servers and no terminal, so these are compiled whole. */
const WHOLE = ["reading.js", "team.js", "tui.js"];
const BACKLOG = 400;
const RECORDER = fileURLToPath(new URL("record-bytecode.cjs", import.meta.url));
/** Stands in for an agent. If it was woken, it finishes its task. */
const AGENT = `require("fs").readFileSync(0); console.log("A");
  for (const verb of process.argv.slice(2)) require("child_process").spawnSync(process.execPath, [process.argv[1], verb]);`;
/** They come twice, as board.json may just have been rewritten, and they would then replay nothing. */
const READS = ["board --as codex", "board --as codex --status pending", "inbox --as codex", "show 2"];
/** These launch only that stand-in, and notify nobody. */
const EVERYDAY = [
  "hook codex",
  "guide --as claude --to all --directive A",
  ...handOff(2),
  // From here on board.json has pages, and lags, so that each command replays the commits of those before it.
  "import backlog.jsonl",
  "comment 9 --as claude --body A",
  "reserve a --as gemini",
  "checkpoint --as codex --summary A",
  "memory add A",
  "ask asked A",
  "run asked A",
  "send --as claude --to woken --subject A",
  "courier",
  ...READS,
  ...handOff(BACKLOG + 8),
  "hook codex",
  ...READS,
  "wait 2 --as claude",
  "search A",
  "raw-log backlog.jsonl",
  "tui --once",
  "mcp --as codex",
];

function handOff(id) {
  return [
    "send --as claude --to codex --subject A --no-wake",
    "hook codex",
    "status --oneliner --as codex",
    `claim ${id} --as codex`,
    `done ${id} --as codex --result A --no-wake`,
  ];
}

/** Stores the bytecode of the bundles `names`, which lie beside `program`, where the program will look for it. */
export function storeBytecode(program, names) {
  const { bytecodePath, compileInto } = createRequire(program)("./make-bytecode.cjs");
  const folder = dirname(program);
  for (const name of names) {
    const [path, bundle] = [bytecodePath(folder, name), join(folder, name)];
    if (!compileInto(path, readFileSync(bundle, "latin1"), bundle, WHOLE.includes(name)))
      throw new Error(`${path} could not be made.`);
  }
  rehearse(program, dirname(bytecodePath(folder, names[0])));
}

/** Runs the program on a scratch board, and adds what V8 compiles meanwhile to the stored bytecode. */
function rehearse(program, BYTECODE_FOLDER) {
  const home = mkdtempSync(join(tmpdir(), "agentbridge-build-"));
  try {
    const cwd = join(home, "shop");
    mkdirSync(join(cwd, ".git"), { recursive: true });
    writeFileSync(join(cwd, ".git", "HEAD"), "ref: refs/heads/main\n");
    mkdirSync(join(home, ".config", "agentbridge"), { recursive: true });
    const agent = (...verbs) => ({
      command: process.execPath,
      args: ["-e", AGENT, program, ...verbs],
      permissions: ["read-only", "edit"],
    });
    const agents = { asked: agent(), woken: agent("claim", "done") };
    const env = { HOME: home, USERPROFILE: home, AGENTBRIDGE_HOME: join(home, "board"), PATH: home, BYTECODE_FOLDER };
    const issue = (_, id) =>
      JSON.stringify({ id: `a-${id}`, title: "A".repeat(400), assignee: "codex", created_at: new Date() });
    writeFileSync(join(cwd, "backlog.jsonl"), Array.from({ length: BACKLOG }, issue).join("\n"));
    const input = JSON.stringify({ session_id: "build", cwd, hook_event_name: "PostToolUse" });
    writeFileSync(join(home, ".config", "agentbridge", "config.json"), JSON.stringify({ notify: false, agents }));
    for (const line of EVERYDAY) {
      const words = line.split(" ");
      env.BYTECODE_SUFFIX = OWN_BYTECODE.includes(words[0]) ? `.${words[0]}` : "";
      const args = ["--require", RECORDER, program, ...words];
      const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, input, timeout: 120_000 });
      if (status !== 0) return console.warn(`Start-up will be slower, as \`agentbridge ${line}\` failed: ${stderr}`);
    }
  } finally {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
