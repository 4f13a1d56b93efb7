import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Board, Project } from "../../board/model/board.ts";
import type { Context } from "../../context/context.ts";
import { locate, projectAt } from "../../context/locate.ts";
import { type Paths, realTarget } from "../../settings/paths.ts";
import type { BoardData } from "../../transfer/board-data.ts";

export interface Placement {
  /** The projects to put on the board. Their folders are only noted there, which lets nothing start in them. */
  added: Project[];
  /** The project here for one of the source. */
  projectFor(name: string | null): string | null;
  /** Whether the folders that the source names in this project are still its folders. */
  staysPut(name: string | null): boolean;
  notes: string[];
}

/** A project is the one here with its folder, or else with its name, unless that is plainly another. */
export function placeProjects(
  data: BoardData,
  incoming: Map<string, string | undefined>,
  context: Context,
  board: Board,
): Placement {
  const { paths, location, chosenProject } = context;
  const known = new Map(board.projects);
  // The caller's repository joins the board in this same commit, unless the source has its own name for it.
  const here = projectAt(location, board);
  if (here && ![...incoming.values()].includes(here.root)) known.set(here.name, here);

  const added: Project[] = [];
  const notes: string[] = [];
  const add = (name: string, root = standInFolder(name, paths)): Project => {
    const project = { name, root };
    added.push(project);
    known.set(name, project);
    if (!existsSync(root)) {
      notes.push(`The project ${name} has no folder here. In its folder, run: agentbridge project init ${name}`);
    }
    return project;
  };
  const match = (name: string, root: string | undefined): Project => {
    const namesake = known.get(name);
    const owner = [...known.values()].find((project) => project.root === root);
    if (namesake && !hasFolder(namesake, paths)) return root && !owner ? add(name, root) : namesake;
    // Two projects of the source may share a folder, which ours cannot.
    if (owner) return added.includes(owner) ? (namesake ?? add(name)) : owner;
    if (!namesake) return add(name, root);
    if (!root || !existsSync(root)) return namesake;
    let number = 2;
    while (known.has(`${name.slice(0, 56)}-${number}`) || incoming.has(`${name.slice(0, 56)}-${number}`)) number++;
    return add(`${name.slice(0, 56)}-${number}`, root);
  };

  const places = new Map([...incoming].map(([name, root]) => [name, match(name, root)]));
  for (const [name, place] of places) if (place.name !== name) notes.push(`The project ${name} is ${place.name} here.`);
  let home = chosenProject ?? null;
  if (data.format === "beads" && home === null) {
    const own = data.folder === undefined ? undefined : projectAt(locate(data.folder), board);
    home = (own ? match(own.name, own.root) : here)?.name ?? null;
  }
  return {
    added,
    notes,
    projectFor: (name) => places.get(name ?? "")?.name ?? home,
    staysPut: (name) => name === null || places.get(name)?.root === incoming.get(name),
  };
}

export function hasFolder({ name, root, machine }: Project, paths: Paths): boolean {
  return !machine && root !== standInFolder(name, paths);
}

/** Every project needs a root of its own. This one is never made, so `project init` can move the project. */
function standInFolder(name: string, { data }: Paths): string {
  return join(data, "no-folder", name);
}

/** Each name that the source uses, with its folder if that is a full path on this system. */
export function projectsIn({
  projects,
  tasks,
  posts,
  coordinators,
  advisors,
  rounds,
}: BoardData): Map<string, string | undefined> {
  const roots = new Map(
    projects.map(({ name, root }) => [name, root && isAbsolute(root) ? realTarget(root) : undefined]),
  );
  const names = [...tasks, ...posts, ...coordinators, ...advisors, ...rounds].map(({ project }) => project);
  for (const name of [...names, ...tasks.map(({ sentFrom }) => sentFrom)]) {
    if (name && !roots.has(name)) roots.set(name, undefined);
  }
  return roots;
}
