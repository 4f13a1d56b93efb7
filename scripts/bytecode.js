// The bytecode that the build stores for each bundle. Loading it takes time in proportion to its size, so the bundles
// of everyday commands get only that of the functions that those call.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const REHEARSED = [
  "cli-run.js",
  "cli-all-commands.js",
  "hook-run.js",
  "settings-parse-config.js",
  "store-lock.js",
  "worktree-survey.js",
];
const RECORDER = fileURLToPath(new URL("record-bytecode.cjs", import.meta.url));
/** None of these wakes or notifies anybody. */
const EVERYDAY = [
  "hook codex",
  "guide --as claude --to codex --directive A",
  "reserve a --as claude",
  "send --as claude --to codex --subject A --no-wake",
  "hook codex",
  "status --oneliner --as codex",
  "inbox --as codex",
  "claim 2 --as codex",
  "done 2 --as codex --result A --no-wake",
  "hook codex",
  "board",
  "wait 2 --as claude",
];

/** Stores the bytecode of the bundles `names`, which lie beside `program`, where the program will look for it. */
export function storeBytecode(program, names) {
  const { bytecodePath, compileInto } = createRequire(program)("./make-bytecode.cjs");
  const folder = dirname(program);
  for (const name of names) {
    const [path, bundle] = [bytecodePath(folder, name), join(folder, name)];
    if (!compileInto(path, readFileSync(bundle, "latin1"), bundle, !REHEARSED.includes(name)))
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
    writeFileSync(join(home, ".config", "agentbridge", "config.json"), '{ "notify": false }');
    const env = { HOME: home, USERPROFILE: home, AGENTBRIDGE_HOME: join(home, "board"), PATH: home, BYTECODE_FOLDER };
    const input = JSON.stringify({ session_id: "build", cwd, hook_event_name: "PostToolUse" });
    for (const line of EVERYDAY) {
      const args = ["--require", RECORDER, program, ...line.split(" ")];
      const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, input });
      if (status !== 0) return console.warn(`Start-up will be slower, as \`agentbridge ${line}\` failed: ${stderr}`);
    }
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
