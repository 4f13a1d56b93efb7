import { noting } from "../../base/faults.ts";
import { HAS_PROCESS_GROUPS } from "../../platform/facts.ts";
import type { Env, Paths } from "../../settings/paths.ts";
import { withheldFrom, withoutCallerVariables } from "../../settings/variables.ts";

/**
 * Without process groups, a run or a host's MCP server is ended with all that descends from it. This script starts Node
 * and ends, so that a courier, which serves others too, descends from nothing.
 */
const GO_BETWEEN = `child_process
  .spawn(process.execPath, process.argv.slice(1), { detached: true, stdio: "ignore", windowsHide: true })
  .unref()`;

/** Starts Node in the background, for a courier or a waiter. Returns whether it did. */
export async function startDetached(args: string[], { paths, env }: { paths: Paths; env: Env }): Promise<boolean> {
  const { spawn } = await import("node:child_process");
  const { nodeProgram } = await import("../../settings/find-program.ts");
  const child = spawn(nodeProgram(env), HAS_PROCESS_GROUPS ? args : ["-e", GO_BETWEEN, "--", ...args], {
    cwd: paths.trusted,
    // It is no part of any run that this process may be in, and must not be ended with one.
    env: {
      ...withoutCallerVariables(env),
      AGENTBRIDGE_HOME: paths.data,
      AGENTBRIDGE_CONFIG: paths.config,
      AGENTBRIDGE_WITHHELD: withheldFrom(env).join() || undefined,
    },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  // The item is stored. If no courier could start, the next hook or command tries again.
  child.on("error", noting("starting a courier")).unref();
  return child.pid !== undefined;
}
