import { join } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import type { Context } from "../../context/context.ts";
import { refuseAllButPerson } from "../../context/own-terminal.ts";
import { SOURCES } from "../../hosts/common/repository-settings.ts";
import { placesOf } from "../../runs/approval/places.ts";
import { approve, type Examined, examineAll, revokeAll } from "../../runs/approval/record.ts";
import { realTarget } from "../../settings/paths.ts";

/** A file or folder of settings that runs load only once the person has approved it. */
export interface Approvable extends Pick<Examined, "hosts" | "files" | "problem"> {
  path: string;
  isApproved: boolean;
}

export async function listApprovable(context: Context): Promise<Approvable[]> {
  const byPath = new Map<string, Approvable>();
  for (const one of await examineHere(context)) {
    const { files, problem, state } = one;
    const hosts = [...(byPath.get(pathOf(one))?.hosts ?? []), ...one.hosts];
    byPath.set(pathOf(one), { path: pathOf(one), hosts, files, problem, isApproved: state === "approved" });
  }
  return [...byPath.values()];
}

/** Approves the named ones as they are now, or all. */
export async function approveSettings(context: Context, names: string[]): Promise<Approvable[]> {
  refuseAllButPerson(context, "what is approved");
  const all = await examineHere(context);
  const named = names.map((name) => {
    const path = realTarget(name.match(/^([/\\]|\w:)/) ? name : join(context.location.folder, name));
    const found = all.filter((one) => realTarget(pathOf(one)) === path);
    if (found.length > 0) return found;
    throw new BridgeError(
      "NOT_FOUND",
      `${path} is none of the settings that need approval.`,
      "Run `agentbridge trust`.",
    );
  });
  for (const { record } of names.length > 0 ? named.flat() : all) if (record) approve(record);
  return listApprovable(context);
}

export async function revokeSettings(context: Context): Promise<Approvable[]> {
  refuseAllButPerson(context, "what is approved");
  const folders = (await examineHere(context)).map(({ folder }) => folder);
  for (const folder of [context.location.folder, ...folders]) revokeAll(folder, context.paths);
  return listApprovable(context);
}

async function examineHere({ location, paths }: Context): Promise<Examined[]> {
  const all = await examineAll(placesOf(SOURCES, location.folder, paths), paths);
  return all.filter(({ state }) => state !== "harmless");
}

function pathOf({ folder, name }: Examined): string {
  return join(folder, name);
}
