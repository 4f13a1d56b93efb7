import { mkdirSync } from "node:fs";
import { messageOf } from "../../board/errors.ts";
import { nameOf } from "../../board/milestones.ts";
import { SECOND } from "../../board/time.ts";
import { NAME_VARIABLES } from "../../hosts/registry.ts";
import type { Supervisor } from "../../runs/attend.ts";
import { withoutMarkers } from "../../runs/command-line.ts";
import { CLEAN_EXIT, STOPPED, supervise } from "../../runs/supervise.ts";
import type { EventHook } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import { countOne } from "../../settings/hourly-count.ts";
import { tryLock } from "../../store/lock.ts";
import { backlogOf, cursorPath, hooksFolder, LOCK_STALE_MS, moveCursor, RUNS_PER_HOUR } from "./backlog.ts";
import { noteFailure } from "./failures.ts";
import { payloadOf } from "./payload.ts";

const TIMEOUT_SECONDS = 30;
/** A courier has the name of whoever happened to start it, which a hook's own commands must not act under. */
const NAMELESS = Object.fromEntries([...NAME_VARIABLES, "AGENTBRIDGE_SESSION"].map((name) => [name, undefined]));

/** Makes the calls that are due, one at a time and in the journal's order, unless another courier is doing that. */
export async function runEventHooks(courier: Supervisor): Promise<void> {
  const { store, paths } = courier;
  // The cursor belongs to the hooks as they are now, whatever the courier reads meanwhile.
  const fixed = { ...courier };
  mkdirSync(hooksFolder(paths), { recursive: true, mode: 0o700 });
  const unlock = await tryLock(cursorPath(paths), { waitMs: 0, staleMs: LOCK_STALE_MS });
  if (!unlock) return;
  try {
    const commit = store.position.id;
    for (const call of await backlogOf(store, fixed)) {
      if (!store.hasFolder() || courier.config.eventHooks.length === 0) return;
      if (!countOne("event-hook-runs", paths, RUNS_PER_HOUR))
        return noteFailure(`The hooks wait, as they have run ${RUNS_PER_HOUR} times in an hour.`, paths);
      const payload = await payloadOf(call, store);
      const trouble = payload && (await runHook(call.hook, payload, courier).catch(messageOf));
      // It is called again by the next courier.
      if (courier.signal.aborted) return;
      if (trouble) noteFailure(`${call.hook.command}, on ${nameOf(call.milestone)}: ${trouble}`, paths);
      moveCursor(call.cursor, fixed);
    }
    moveCursor({ commit }, fixed);
  } finally {
    unlock();
  }
}

/** Returns what has gone wrong, if anything. */
async function runHook(
  hook: EventHook,
  payload: object,
  { env, paths, signal }: Supervisor,
): Promise<string | undefined> {
  const { command, args = [], timeoutSeconds = TIMEOUT_SECONDS } = hook;
  const program = findProgram(command, env, paths.home);
  if (!program) return "the program was not found, or is not executable";
  const timeout = AbortSignal.timeout(timeoutSeconds * SECOND);
  let lastWords = "";
  const take = (stream: string, chunk: Buffer) => {
    if (stream === "stderr") lastWords = (lastWords + chunk).slice(-300);
  };
  const stdin = `${JSON.stringify(payload)}\n`;
  const ending = await supervise(
    { program, args, cwd: paths.trusted, env: { ...withoutMarkers(env), ...NAMELESS }, stdin },
    { take },
    { signal: AbortSignal.any([signal, timeout]), onStart() {} },
  );
  if (ending === CLEAN_EXIT) return undefined;
  const isLate = ending === STOPPED && timeout.aborted;
  return `it ${isLate ? `was stopped after ${timeoutSeconds} s` : ending}${lastWords.trim() && `: ${lastWords.trim()}`}`;
}
