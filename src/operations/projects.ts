import { existsSync } from "node:fs";
import type { Project } from "../board/board.ts";
import { BridgeError } from "../board/errors.ts";
import { checkName } from "../board/input.ts";
import { isOpen } from "../board/task.ts";
import { rememberFolder } from "../settings/known-folders.ts";
import { type Bridge, hasSandboxMarkers, knownProject, situationOf } from "./bridge.ts";
import { freeName, projectAt } from "./locate.ts";

export interface ProjectSummary extends Project {
  open: number;
  isCurrent: boolean;
}

export function listProjects(bridge: Bridge): ProjectSummary[] {
  const { board, project: current } = situationOf(bridge);
  const here = projectAt(bridge.location, board);
  const projects = new Map(board.projects);
  if (here) projects.set(here.name, here);
  const open = board.tasks.values().filter(isOpen);
  return [...projects.values()].map((project) => ({
    ...project,
    open: open.filter((task) => task.project === project.name).length,
    isCurrent: project.name === current,
  }));
}

export function showProject(bridge: Bridge, input?: string): ProjectSummary {
  const wanted = input === undefined ? undefined : knownProject(input, bridge.store.state, bridge.location.folder);
  const project = listProjects(bridge).find(({ name, isCurrent }) => (wanted ? name === wanted : isCurrent));
  if (project) return project;
  throw new BridgeError(
    "NOT_FOUND",
    `${bridge.location.folder} is not in a project.`,
    "Run `agentbridge project init` to make it one.",
  );
}

/** Makes the caller's repository or folder a project. Given the name of one whose folder has gone, it moves that here. */
export async function initProject(bridge: Bridge, wanted: string | undefined): Promise<ProjectSummary> {
  const { location, store, caller } = bridge;
  const root = location.repository?.root ?? location.folder;
  const name = wanted === undefined ? undefined : checkName(wanted, "project name");
  // Not through `act`, which would first register the repository under its folder's name.
  await store.commit(() => {
    const { projects } = store.state;
    const existing = [...projects.values()].find((project) => project.root === root);
    const namesake = projects.get(name ?? "");
    if (existing && (name === undefined || existing === namesake)) return { actor: caller.actor, events: [] };
    if (namesake && existsSync(namesake.root)) {
      throw new BridgeError("CONFLICT", `The project ${name} is in ${namesake.root}.`, "Choose another name.");
    }
    if (existing && store.state.tasks.values().some(({ project }) => project === existing.name)) {
      throw new BridgeError(
        "CONFLICT",
        `This is already the project ${existing.name}, and it has tasks.`,
        "Go on using that name.",
      );
    }
    // One that is named joins its namesake whatever its own remote is, as a fork's checkout must.
    const found = name === undefined && location.repository ? projectAt(location, store.state) : undefined;
    const project = found ?? { name: name ?? freeName(root, store.state), root };
    return { actor: caller.actor, events: [{ type: "project.added" as const, ...project }] };
  });
  if (!location.repository && !hasSandboxMarkers(bridge)) rememberFolder(root, bridge.paths);
  return showProject({ ...bridge, chosenProject: undefined });
}
