// Tells the hooks of what has come to need the person. That is a state of the board and no event, so each look is
// compared with the last.

import { statSync } from "node:fs";
import { timeOf } from "../../base/time.ts";
import { NEEDS_YOU } from "../../board/tasks/milestones.ts";
import type { Supervisor } from "../../runs/monitor.ts";
import type { EventHook } from "../../settings/config.ts";
import { savedJson, saveJson } from "../../system/files.ts";
import { cursorPath, digest } from "./backlog.ts";

export interface StandingNeed {
  /** The same for as long as it stands. */
  cause: string;
  at: string;
  by: string;
  /** For a person to read, such as on a phone. */
  message: string;
  need: { project: string | null };
}

/** What needs the person is worked out above this layer, so the command that runs a courier says how. */
export type FindNeeds = (courier: Supervisor) => Promise<StandingNeed[]>;

interface Told {
  hooks: string;
  /** The digests of the causes that stood at the last look. */
  causes: string[];
  /** How many have been told so far, which gives a cause that comes back another id. */
  count: number;
}

/** `call` resolves to whether to go on. Returns whether all has been told. */
export async function tellOfNeeds(
  courier: Supervisor,
  findNeeds: FindNeeds,
  call: (hook: EventHook, payload: object, project: string | null) => Promise<boolean>,
): Promise<boolean> {
  const { config, paths } = courier;
  const hooks = config.eventHooks.filter(({ on }) => on.includes(NEEDS_YOU));
  if (hooks.length === 0) return true;
  const path = `${cursorPath(paths)}-needs`;
  const standing = new Map((await findNeeds(courier)).map((one) => [digest(one.cause), one]));
  const saved = savedJson<Told>(path);
  const isNew = saved?.hooks !== digest(hooks);
  // Hooks that are new hear nothing of what came before them.
  const isOld = (cause: string, { at }: StandingNeed) =>
    saved?.causes.includes(cause) || (isNew && timeOf(at) < Math.floor(statSync(paths.config).ctimeMs));
  const causes = [...standing].filter(([cause, one]) => isOld(cause, one)).map(([cause]) => cause);
  const told: Told = { hooks: digest(hooks), causes, count: saved?.count ?? 0 };
  if (JSON.stringify(told) !== JSON.stringify(saved)) saveJson(path, told);
  for (const [cause, { at, by, message, need }] of standing) {
    if (causes.includes(cause)) continue;
    const payload = { id: `${cause}.${told.count}`, event: NEEDS_YOU, at, by, task: null, run: null, need, message };
    for (const hook of hooks) if (!(await call(hook, payload, need.project))) return false;
    causes.push(cause);
    told.count++;
    saveJson(path, told);
  }
  return true;
}
