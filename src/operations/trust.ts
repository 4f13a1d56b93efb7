import { join } from "node:path";
import { BridgeError } from "../board/errors.ts";
import { HUMAN } from "../board/task.ts";
import { SOURCES } from "../hosts/repository-settings.ts";
import { placesOf } from "../runs/approval/places.ts";
import { approve, type Examined, examineAll, revokeAll } from "../runs/approval/record.ts";
import { realTarget } from "../settings/paths.ts";
import type { Bridge } from "./bridge.ts";
import { refuseAgents } from "./own-terminal.ts";

/** A file or folder of settings that runs load only once the person has approved it. */
export interface Approvable extends Pick<Examined, "hosts" | "files" | "problem"> {
  path: string;
  isApproved: boolean;
}

export async function listApprovable(bridge: Bridge): Promise<Approvable[]> {
  const byPath = new Map<string, Approvable>();
  for (const one of await examineHere(bridge)) {
    const { files, problem, state } = one;
    const hosts = [...(byPath.get(pathOf(one))?.hosts ?? []), ...one.hosts];
    byPath.set(pathOf(one), { path: pathOf(one), hosts, files, problem, isApproved: state === "approved" });
  }
  return [...byPath.values()];
}

/** Approves the named ones as they are now, or all. */
export async function approveSettings(bridge: Bridge, names: string[]): Promise<Approvable[]> {
  refuseAllButPerson(bridge);
  const all = await examineHere(bridge);
  const named = names.map((name) => {
    const path = realTarget(name.match(/^([/\\]|\w:)/) ? name : join(bridge.location.folder, name));
    const found = all.filter((one) => realTarget(pathOf(one)) === path);
    if (found.length > 0) return found;
    throw new BridgeError(
      "NOT_FOUND",
      `${path} is none of the settings that need approval.`,
      "Run `agentbridge trust`.",
    );
  });
  for (const { record } of names.length > 0 ? named.flat() : all) if (record) approve(record);
  return listApprovable(bridge);
}

export async function revokeSettings(bridge: Bridge): Promise<Approvable[]> {
  refuseAllButPerson(bridge);
  const folders = (await examineHere(bridge)).map(({ folder }) => folder);
  for (const folder of [bridge.location.folder, ...folders]) revokeAll(folder, bridge.paths);
  return listApprovable(bridge);
}

async function examineHere({ location, paths }: Bridge): Promise<Examined[]> {
  const all = await examineAll(placesOf(SOURCES, location.folder, paths), paths);
  return all.filter(({ state }) => state !== "harmless");
}

function pathOf({ folder, name }: Examined): string {
  return join(folder, name);
}

/** An agent in a window may have written them itself. */
function refuseAllButPerson(bridge: Bridge): void {
  refuseAgents(bridge, "what is approved");
  if (bridge.caller.actor.name === HUMAN) return;
  const next = "Have the user run it in a terminal of their own.";
  throw new BridgeError("NOT_ALLOWED", "Only the person can approve a repository's settings, or take that back.", next);
}
