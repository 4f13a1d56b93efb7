import { type ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import type { CommandLine } from "./command-line.ts";
import { tieToThisProcess } from "./lifeline.ts";
import type { RunOutput } from "./output.ts";

/** Time for a host to save its session between SIGTERM and SIGKILL. */
const GRACE_MS = 3000;
/** A process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 1000;

export interface Supervision {
  timeoutSeconds: number;
  /** Ends the run early. */
  signal: AbortSignal;
  /** For a server, which would end with its input. */
  keepsStdin?: boolean;
  onStart(): void;
}

/** The one ending that is no sign of trouble by itself. */
export const CLEAN_EXIT = "exited with code 0";

/** Runs a process to its end, leaves none of its process group behind, and says how it ended. Throws if it cannot start. */
export async function supervise(
  command: CommandLine,
  output: Pick<RunOutput, "take">,
  supervision: Supervision,
): Promise<string> {
  const { program, args, cwd, env, stdin } = command;
  // In its own process group, so that its children can be ended with it. On Windows that would open a console.
  const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
  await once(child, "spawn");
  const untie = tieToThisProcess(child.pid, GRACE_MS / 1000);
  supervision.onStart();

  child.stdout?.on("data", (chunk: Buffer) => output.take("stdout", chunk));
  child.stderr?.on("data", (chunk: Buffer) => output.take("stderr", chunk));
  // An agent need not read its prompt.
  child.stdin?.on("error", () => {})[supervision.keepsStdin ? "write" : "end"](stdin);

  const closed = new Promise((resolve) => child.once("close", resolve));
  const exited = new Promise<string>((resolve) => {
    child.once("exit", (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
  });
  const { timeoutSeconds, signal } = supervision;
  const cutShort = delay(timeoutSeconds * 1000, `was stopped at its time limit of ${timeoutSeconds} s`, {
    ref: false,
    signal,
  }).catch(() => "was stopped together with its courier");

  const ending = await Promise.race([exited, cutShort]);
  endTree(child, "SIGTERM");
  await Promise.race([exited, delay(GRACE_MS, undefined, { ref: false })]);
  await Promise.race([closed, delay(DRAIN_MS, undefined, { ref: false })]);
  endTree(child, "SIGKILL");
  untie();
  child.stdout?.destroy();
  child.stderr?.destroy();
  return ending;
}

function endTree({ pid, exitCode }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (process.platform === "win32") {
    // taskkill finds the children only while their parent lives.
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    if (exitCode === null) spawnSync(taskkill, ["/pid", String(pid), "/T", "/F"], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group is empty already.
  }
}
