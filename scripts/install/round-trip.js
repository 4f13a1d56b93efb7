import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, PROGRAM } from "./places.js";
import { Failure, IS_WINDOWS, node, run } from "./run.js";

const FAILED = "The program is installed, but the trial hand-off failed. Run `agentbridge doctor`.";
const RESULT = "It works";

/** Hands a task over and back with the installed command, on a board in `folder` that launches and notifies nothing. */
export function roundTrip(folder) {
  const config = join(folder, "config.json");
  mkdirSync(folder);
  writeFileSync(config, JSON.stringify({ notify: false, wake: { enabled: false } }));
  // The rest of the environment may name the real board, or the agent's session in which this runs.
  const env = { PATH: process.env.PATH, AGENTBRIDGE_HOME: join(folder, "board"), AGENTBRIDGE_CONFIG: config };
  const options = { cwd: folder, env: { ...env, HOME: process.env.HOME }, failure: FAILED };
  const ask = (name, ...words) => {
    const args = ["--json", "--as", name, ...words];
    return JSON.parse(IS_WINDOWS ? node([PROGRAM, ...args], options) : run(join(BIN, "agentbridge"), args, options));
  };

  const { id } = ask("claude", "send", "--to", "codex", "--subject", "Try the install", "--no-wake");
  ask("codex", "claim", id, "--no-wake");
  ask("codex", "done", id, "--result", RESULT, "--no-wake");
  const { status, result } = ask("claude", "show", id);
  if (status !== "completed" || result !== RESULT) throw new Failure(`The task ended as ${status}. ${FAILED}`);
}
