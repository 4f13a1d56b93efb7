// What the system says of the processes that supervise runs and drive workflows. It only ever reads.

import type { ProcessState } from "../board/model/presence.ts";
import type { ProcessId } from "../board/model/run.ts";
import { isRunning, isStopped, ownBirth, pidSpace, statOf } from "../platform/process.ts";

let own: ProcessId | undefined;

export function thisProcess(): ProcessId {
  own ??= { pid: process.pid, pidSpace: pidSpace(), birth: ownBirth() };
  return own;
}

export function isThisProcess(other: ProcessId | undefined): boolean {
  const { pid, pidSpace, birth } = thisProcess();
  return other?.pid === pid && other.pidSpace === pidSpace && other.birth === birth;
}

export function stateOf({ pid, pidSpace: space, birth }: ProcessId): ProcessState {
  const here = thisProcess();
  if (space !== here.pidSpace) return "unknown";
  if (birth && birth === here.birth && pid === here.pid) return "running";
  if (!isRunning(pid)) return "dead";
  // Without a birth, the pid may be that of a later process.
  const stat = birth && here.birth ? statOf(pid) : undefined;
  if (!stat) return "unknown";
  if (birth !== `${here.birth?.split("/")[0]}/${stat.startedAt}` || "ZX".includes(stat.state)) return "dead";
  return "Tt".includes(stat.state) ? "suspended" : "running";
}

/** For where `stateOf` cannot tell. It starts `ps`, so it is asked only about a process that has fallen silent. */
export function isSuspended({ pid, pidSpace: space }: ProcessId): boolean {
  return space === pidSpace() && isStopped(pid);
}
