// Any agent that may edit can write a repository's settings. So below `full`, a run loads those that run a program or
// widen its rights only as the person has approved them.
import { existsSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { exceeds } from "../../board/model/task.ts";
import { type Place, SOURCES, type Source } from "../../hosts/common/repository-settings.ts";
import type { Launcher, LaunchRequest } from "../../hosts/launch/launcher.ts";
import { isWithin, type Paths, realTarget } from "../../settings/paths.ts";
import { hasPlaceholderAt } from "../../worktree/placeholders.ts";
import { repositoryAround } from "../rights/ownership.ts";
import type { Permit } from "../rights/permit.ts";

interface Checked {
  permit: Permit;
  request: LaunchRequest;
  /** The settings that wait for approval, if the launch goes ahead without them. */
  leftOut?: string[];
}

/** Looks at the repository just before a launch. A host that cannot be kept from its settings gets a launcher that refuses. */
export async function withApproved(permit: Permit, request: LaunchRequest, paths: Paths): Promise<Checked> {
  const { host, launcher, settings, command = "" } = permit;
  // A host that is started as an ACP agent reads the same files.
  const name = host?.name ?? (settings.protocol === "acp" ? parse(command).name : "");
  const { cwd, level } = request;
  const isRead = ({ hosts, isForEditing }: Source) => hosts.includes(name) && (!isForEditing || exceeds(level, "plan"));
  const places = level === "full" ? [] : placesOf(SOURCES.filter(isRead), cwd, paths);
  if (places.length === 0) return { permit, request };
  const repositorySettings = await (await import("./record.ts")).examineAll(places, paths);
  const unapproved = repositorySettings.filter(({ state }) => state === "waiting");
  const leftOut = unapproved.map(({ folder, name }) => join(folder, name));
  if (leftOut.length === 0) return { permit, request: { ...request, repositorySettings } };
  if (launcher.leavesOut) return { permit, request: { ...request, repositorySettings, unapproved }, leftOut };

  const message = `${launcher.title} cannot be kept from ${leftOut.join(" and ")}, which the user has not approved. Have them run \`agentbridge trust\`.`;
  const launch: Launcher["launch"] = async (_, { emit }) => emit({ type: "error", code: "BAD_OPTION", message });
  return { permit: { ...permit, launcher: { ...launcher, launch } }, request };
}

/** Hosts look in the folders above their own too, and from a linked worktree in the main one. The home folder's are the person's. */
export function placesOf(sources: Source[], cwd: string, paths: Paths): Place[] {
  if (sources.length === 0) return [];
  const home = realTarget(paths.home);
  const folders = new Set<string>();
  for (let folder = cwd; !isWithin(home, folder) && dirname(folder) !== folder; folder = dirname(folder)) {
    folders.add(folder);
  }
  const places = [...folders].flatMap((folder) => sources.map((source) => ({ source, folder })));
  const repository = repositoryAround(cwd, paths);
  const main = repository && dirname(repository);
  if (main && !folders.has(main) && !isWithin(home, main)) {
    const shared = sources.filter(({ name }) => /^\.codex\/|\.local\.json$/.test(name));
    places.push(...shared.map((source) => ({ source, folder: main })));
  }
  const isThere = (path: string) => existsSync(path) && !hasPlaceholderAt(path);
  return places.filter(({ source, folder }) => isThere(join(folder, source.name)));
}
