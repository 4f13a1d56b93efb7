// Who is paused. It is kept beside the settings, so that nothing in the data folder can lift it.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { noteFault } from "../base/faults.ts";
import { ALL } from "../board/model/post.ts";
import { savedJson, saveJson } from "../system/files.ts";
import type { Paths } from "./paths.ts";

/** `stopped` also ends the launches that are under way. `resumed` excepts one agent from a pause of all. */
export type Pause = "paused" | "stopped" | "resumed";

/** By agent. The entry `all` counts for every name that has none of its own. */
export type Pauses = Map<string, Pause>;

export function readPauses(paths: Paths): Pauses {
  if (!existsSync(pausesPath(paths))) return new Map();
  try {
    return new Map(savedJson<[string, Pause][]>(pausesPath(paths)));
  } catch (error) {
    // Somebody was paused, and going on would spend their money.
    noteFault("reading who is paused", error);
    return new Map([[ALL, "paused"]]);
  }
}

export function savePauses(pauses: Pauses, paths: Paths): void {
  if (pauses.size === 0) return void rmSync(pausesPath(paths), { force: true });
  mkdirSync(paths.trusted, { recursive: true, mode: 0o700 });
  saveJson(pausesPath(paths), [...pauses]);
}

export function pauseOf(agent: string, pauses: Pauses): Exclude<Pause, "resumed"> | undefined {
  const pause = pauses.get(agent) ?? pauses.get(ALL);
  return pause === "resumed" ? undefined : pause;
}

function pausesPath({ trusted }: Paths): string {
  return join(trusted, "paused.json");
}
