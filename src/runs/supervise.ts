import { once } from "node:events";
import type { Writable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import spawn from "cross-spawn";
import { uniqueId } from "../store/files.ts";
import type { CommandLine } from "./command-line.ts";
import { tieToThisProcess } from "./lifeline.ts";
import { descendantsOf, signalTree, TREE_VARIABLE } from "./process-tree.ts";

/** Time for a host to save its session between SIGTERM and SIGKILL. */
const GRACE_MS = 3000;
/** A process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 1000;

interface Supervision {
  /** Ends the process early. */
  signal: AbortSignal;
  /** For a server, which would end with its input. */
  keepsStdin?: boolean;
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
  const { program, args, cwd, stdin } = command;
  const mark = uniqueId();
  const env = { ...command.env, [TREE_VARIABLE]: mark };
  // In its own process group, so that its children can be ended with it. On Windows that would open a console.
  const child = spawn(program, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
  await once(child, "spawn");
  child.stdout?.on("data", (chunk: Buffer) => output.take("stdout", chunk));
  child.stderr?.on("data", (chunk: Buffer) => output.take("stderr", chunk));
  // An agent need not read its prompt.
  child.stdin?.on("error", () => {})[supervision.keepsStdin ? "write" : "end"](stdin);
  const untie = tieToThisProcess(child.pid, `${TREE_VARIABLE}=${mark}`, GRACE_MS / 1000);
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
  const stopped = signal.aborted ? Promise.resolve() : once(signal, "abort", { signal: over.signal }).catch(() => {});

  const ending = await Promise.race([exited, stopped.then(() => STOPPED)]);
  over.abort();
  // Looking through all processes takes too long for every run, and one that ends by itself has cleared up.
  const isRunning = child.exitCode === null && child.signalCode === null;
  const tree = isRunning ? descendantsOf([child.pid as number], mark) : [];
  signalTree(
    child,
    tree.filter((pid) => pid !== child.pid),
    "SIGTERM",
  );
  await Promise.race([exited, delay(GRACE_MS, undefined, { ref: false })]);
  const isDrained = await Promise.race([closed, delay(DRAIN_MS, false, { ref: false })]);
  signalTree(child, isRunning || !isDrained ? descendantsOf(tree, mark) : [], "SIGKILL");
  await Promise.race([exited, delay(DRAIN_MS, undefined, { ref: false })]);
  untie();
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
  return ending;
}
