import { once } from "node:events";
import type { Writable } from "node:stream";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import spawn from "cross-spawn";
import { HAS_PROCESS_GROUPS } from "../../platform/facts.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { uniqueId } from "../../system/files.ts";
import type { CommandLine } from "./command-line.ts";
import { tieToThisProcess } from "./lifeline.ts";
import { GRACE_MS, KILL_MS, membersOf, signalTree, TREE_VARIABLE, untilGone } from "./process-tree.ts";
import { withoutShim } from "./without-shim.ts";

/** No system uses up its pids in this time. A longer launch can afford a look at every process. */
const YOUNG_MS = 2000;
/** A process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 1000;
const LAST_WORDS_MS = 2000;

interface Supervision {
  /** Ends the process early. */
  signal: AbortSignal;
  /** For a server, which would end with its input. */
  keepsStdin?: boolean;
  beforeStop?(): Promise<unknown> | undefined;
  onStart(stdin: Writable | null): void;
  onExit?(code: number | null): void;
}

export interface Output {
  take(stream: "stdout" | "stderr", chunk: Buffer): void;
}

/** The one ending that is no sign of trouble by itself. */
export const CLEAN_EXIT = "exited with code 0";
/** The ending that its signal brings about. */
export const STOPPED = "was stopped";

/** Runs a process to its end, leaves none of its tree behind, and says how it ended. Throws if it cannot start. */
export async function supervise(command: CommandLine, output: Output, supervision: Supervision): Promise<string> {
  const { program, args, cwd, stdin, env: given } = withoutShim(command);
  const mark = uniqueId();
  const env = { ...given, [TREE_VARIABLE]: mark };
  const startedAt = steadyNow();
  // In its own process group, so that its children can be ended with it. On Windows that would open a console.
  const child = spawn(program, args, { cwd, env, detached: HAS_PROCESS_GROUPS, windowsHide: true });
  await once(child, "spawn");
  child.stdout?.on("data", (chunk: Buffer) => output.take("stdout", chunk));
  child.stderr?.on("data", (chunk: Buffer) => output.take("stderr", chunk));
  // An agent need not read its prompt.
  child.stdin?.on("error", () => {})[supervision.keepsStdin ? "write" : "end"](stdin);
  const untie = tieToThisProcess(child.pid, mark);
  supervision.onStart(child.stdin);

  const closed = new Promise<true>((resolve) => child.once("close", () => resolve(true)));
  const exited = new Promise<string>((resolve) => {
    child.once("exit", (code, signal) => {
      supervision.onExit?.(code);
      resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
    });
  });
  const { signal } = supervision;
  const over = new AbortController();
  // The wait is rejected only when it is called off.
  const stopped = signal.aborted ? Promise.resolve() : once(signal, "abort", { signal: over.signal }).catch(() => {});

  const ending = await Promise.race([exited, stopped.then(() => STOPPED)]);
  over.abort(ending);
  const lastWords = ending === STOPPED && supervision.beforeStop?.();
  if (lastWords) await Promise.race([lastWords, exited, delay(LAST_WORDS_MS, undefined, { ref: false })]);
  const isRunning = child.exitCode === null && child.signalCode === null;
  const marks = { [TREE_VARIABLE]: mark };
  const firstPid = steadyNow() - startedAt < YOUNG_MS ? child.pid : undefined;
  const tree = await membersOf({ marks, firstPid, roots: isRunning ? [child.pid as number] : [] });
  const others = tree.filter((pid) => pid !== child.pid);
  signalTree(child, others, "SIGTERM");
  await Promise.all([Promise.race([exited, delay(GRACE_MS, undefined, { ref: false })]), untilGone(others, GRACE_MS)]);
  // If this process has stood still, the timer comes due before what is in the pipes has been looked at.
  const isLate = delay(DRAIN_MS, false, { ref: false }).then(nextTurn);
  const isDrained = await Promise.race([closed, isLate]);
  const stubborn = tree.length > 0 || !isDrained ? await membersOf({ marks, roots: tree }) : [];
  signalTree(child, stubborn, "SIGKILL");
  await Promise.all([Promise.race([exited, delay(KILL_MS, undefined, { ref: false })]), untilGone(stubborn, KILL_MS)]);
  untie();
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
  return ending;
}
