import { mkdirSync } from "node:fs";
import { messageOf } from "../../base/errors.ts";
import { SECOND } from "../../base/time.ts";
import { NEEDS_YOU, nameOf } from "../../board/tasks/milestones.ts";
import type { Supervisor } from "../../runs/monitor.ts";
import { KEPT_CHARACTERS } from "../../runs/process/output.ts";
import { CLEAN_EXIT, STOPPED, supervise } from "../../runs/process/supervise.ts";
import { forFolder } from "../../runs/rights/project-environment.ts";
import { redacted } from "../../secrets/redactor.ts";
import type { EventHook } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import { countOne } from "../../settings/hourly-count.ts";
import { withoutCallerVariables } from "../../settings/variables.ts";
import { tryLock } from "../../system/lock.ts";
import { backlogOf, cursorPath, hooksFolder, LOCK_STALE_MS, moveCursor, RUNS_PER_HOUR } from "./backlog.ts";
import { noteFailure } from "./failures.ts";
import { type FindNeeds, tellOfNeeds } from "./needs.ts";
import { payloadOf } from "./payload.ts";

const TIMEOUT_SECONDS = 30;

/** Makes the calls that are due, one at a time and in the journal's order, unless another courier is doing that. */
export async function runEventHooks(courier: Supervisor, findNeeds: FindNeeds): Promise<void> {
  const { store, paths } = courier;
  // The cursor belongs to the hooks as they are now, whatever the courier reads meanwhile.
  const fixed = { ...courier };
  mkdirSync(hooksFolder(paths), { recursive: true, mode: 0o700 });
  const unlock = await tryLock(cursorPath(paths), { waitMs: 0, staleMs: LOCK_STALE_MS });
  if (!unlock) return;
  try {
    const commit = store.position.id;
    for (const call of await backlogOf(store, fixed)) {
      const payload = await payloadOf(call, store);
      const project = (payload?.task ?? payload?.run)?.project ?? null;
      if (payload && !(await make({ hook: call.hook, event: nameOf(call.milestone), payload, project }, courier)))
        return;
      moveCursor(call.cursor, fixed);
    }
    const isTold = await tellOfNeeds(fixed, findNeeds, (hook, payload, project) =>
      make({ hook, event: NEEDS_YOU, payload, project }, courier),
    );
    if (isTold) moveCursor({ commit }, fixed);
  } finally {
    unlock();
  }
}

interface Delivery {
  hook: EventHook;
  event: string;
  payload: object;
  project: string | null;
}

/** Returns false if the call is left for the next courier. */
async function make(delivery: Delivery, courier: Supervisor): Promise<boolean> {
  const { store, paths, config } = courier;
  if (!store.hasFolder() || config.eventHooks.length === 0) return false;
  if (!countOne("event-hook-runs", paths, RUNS_PER_HOUR)) {
    noteFailure(`The hooks wait, as they have run ${RUNS_PER_HOUR} times in an hour.`, paths);
    return false;
  }
  const trouble = await runHook(delivery, courier).catch(messageOf);
  if (courier.signal.aborted) return false;
  if (trouble) noteFailure(`${delivery.hook.command}, on ${delivery.event}: ${trouble}`, paths);
  return true;
}

/** Returns what has gone wrong, if anything. */
async function runHook({ hook, payload, project }: Delivery, courier: Supervisor): Promise<string | undefined> {
  const { env, paths, signal } = await forFolder(courier.store.state.projects.get(project ?? "")?.root, courier);
  const { command, args = [], timeoutSeconds = TIMEOUT_SECONDS } = hook;
  const program = findProgram(command, env, paths.home);
  if (!program) return "the program was not found, or is not executable";
  const timeout = AbortSignal.timeout(timeoutSeconds * SECOND);
  let printed = "";
  const take = (stream: string, chunk: Buffer) => {
    if (stream === "stderr") printed = (printed + chunk).slice(-KEPT_CHARACTERS);
  };
  const stdin = `${JSON.stringify(payload)}\n`;
  const ending = await supervise(
    { program, args, cwd: paths.trusted, env: withoutCallerVariables(env), stdin },
    { take },
    { signal: AbortSignal.any([signal, timeout]), onStart() {} },
  );
  if (ending === CLEAN_EXIT) return undefined;
  const lastWords = redacted(printed, env).slice(-300).trim();
  const isLate = ending === STOPPED && timeout.aborted;
  return `it ${isLate ? `was stopped after ${timeoutSeconds} s` : ending}${lastWords && `: ${lastWords}`}`;
}
