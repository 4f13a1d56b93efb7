import { noting } from "../../base/faults.ts";
import type { Env, Paths } from "../../settings/paths.ts";
import { withoutCallerVariables } from "../../settings/variables.ts";

/** Starts Node in the background, for a courier or a waiter. Returns whether it did. */
export async function startDetached(args: string[], { paths, env }: { paths: Paths; env: Env }): Promise<boolean> {
  const { spawn } = await import("node:child_process");
  const { nodeProgram } = await import("../../settings/find-program.ts");
  const child = spawn(nodeProgram(env), args, {
    cwd: paths.trusted,
    // It is no part of any run that this process may be in, and must not be ended with one.
    env: { ...withoutCallerVariables(env), AGENTBRIDGE_HOME: paths.data, AGENTBRIDGE_CONFIG: paths.config },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  // The item is stored. If no courier could start, the next hook or command tries again.
  child.on("error", noting("starting a courier")).unref();
  return child.pid !== undefined;
}
