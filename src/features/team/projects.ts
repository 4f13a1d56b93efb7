import { existsSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import { checkName } from "../../base/input.ts";
import type { Board, Project } from "../../board/model/board.ts";
import { projectAdded } from "../../board/model/projects.ts";
import { isOpen } from "../../board/model/task.ts";
import { type Context, callerViewOf, hasSandboxMarkers, knownProject } from "../../context/context.ts";
import { locate, projectAt } from "../../context/locate.ts";
import { freeName } from "../../context/recognise.ts";
import { rememberFolder } from "../../settings/known-folders.ts";

export interface ProjectSummary extends Project {
  open: number;
  isCurrent: boolean;
}

export function listProjects(context: Context): ProjectSummary[] {
  const { board, project: current } = callerViewOf(context);
  const here = projectAt(context.location, board);
  const projects = new Map(board.projects);
  if (here) projects.set(here.name, here);
  const open = board.tasks.values().filter(isOpen);
  return [...projects.values()].map((project) => ({
    ...project,
    open: open.filter((task) => task.project === project.name).length,
    isCurrent: project.name === current,
  }));
}

export function showProject(context: Context, input?: string): ProjectSummary {
  const wanted = input === undefined ? undefined : knownProject(input, context.store.state, context.location.folder);
  const project = listProjects(context).find(({ name, isCurrent }) => (wanted ? name === wanted : isCurrent));
  if (project) return project;
  throw new BridgeError(
    "NOT_FOUND",
    `${context.location.folder} is not in a project.`,
    "Run `agentbridge project init` to make it one.",
  );
}

/**
 * Makes the caller's repository or folder a project. Given the name of one whose folder has gone, it moves that here,
 * and joins to it what has been sent from here under another name.
 */
export async function initProject(context: Context, wanted: string | undefined): Promise<ProjectSummary> {
  const { location, store, caller } = context;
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
  if (!location.repository && !hasSandboxMarkers(context)) rememberFolder(location.folder, context.paths);
  return showProject({ ...context, chosenProject: undefined });
}

/** Whether another repository has its folder. */
function hasLeft({ name, root, mark }: Project, board: Board): boolean {
  return mark !== undefined && projectAt(locate(root), board)?.name !== name;
}
