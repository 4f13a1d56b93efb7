import { existsSync } from "node:fs";
import type { Board, Project } from "../board/board.ts";
import { BridgeError } from "../board/errors.ts";
import { checkName } from "../board/input.ts";
import { projectAdded } from "../board/projects.ts";
import { isOpen } from "../board/task.ts";
import { rememberFolder } from "../settings/known-folders.ts";
import { type Bridge, hasSandboxMarkers, knownProject, situationOf } from "./bridge.ts";
import { locate, projectAt } from "./locate.ts";
import { freeName } from "./recognise.ts";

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

/**
 * Makes the caller's repository or folder a project. Given the name of one whose folder has gone, it moves that here,
 * and joins to it what has been sent from here under another name.
 */
export async function initProject(bridge: Bridge, wanted: string | undefined): Promise<ProjectSummary> {
  const { location, store, caller } = bridge;
  const name = wanted === undefined ? undefined : checkName(wanted, "project name");
  // Not through `act`, which would first register the repository under its folder's name.
  await store.commit(() => {
    const { projects } = store.state;
    const found = location.repository && projectAt(location, store.state);
    const root = found?.root ?? location.folder;
    const existing = [...projects.values()].find((project) => project.root === root);
    const namesake = projects.get(name ?? "");
    if (existing && (name === undefined || existing === namesake)) return { actor: caller.actor, events: [] };
    if (namesake && existsSync(namesake.root) && !hasLeft(namesake, store.state)) {
      throw new BridgeError("CONFLICT", `The project ${name} is in ${namesake.root}.`, "Choose another name.");
    }
    const { tasks, posts } = store.state;
    const isInUse = existing && [...tasks.values(), ...posts.values()].some(({ project }) => project === existing.name);
    if (isInUse && !namesake) {
      throw new BridgeError(
        "CONFLICT",
        `This is already the project ${existing.name}, and it has tasks.`,
        "Go on using that name.",
      );
    }
    // One that is named joins its namesake whatever its own remote is, as a fork's checkout must.
    const named = { name: name ?? freeName(root, store.state), root, mark: found?.mark };
    const project = name === undefined && found ? found : named;
    return { actor: caller.actor, events: [projectAdded(project, isInUse ? existing.name : undefined)] };
  });
  if (!location.repository && !hasSandboxMarkers(bridge)) rememberFolder(location.folder, bridge.paths);
  return showProject({ ...bridge, chosenProject: undefined });
}

/** Whether another repository has its folder. */
function hasLeft({ name, root, mark }: Project, board: Board): boolean {
  return mark !== undefined && projectAt(locate(root), board)?.name !== name;
}
