import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Board, Project } from "../board/model/board.ts";
import { homeFolder, isWithin, realTarget } from "../settings/paths.ts";
import { type Checkout, checkoutAt } from "../worktree/layout.ts";
import { projectOf } from "./recognise.ts";

export interface Location {
  /** The caller's folder, with symlinks resolved. */
  folder: string;
  /** The git checkout around it. */
  repository?: Checkout;
}

export function locate(cwd: string): Location {
  const folder = existsSync(cwd) ? realpathSync.native(cwd) : resolve(cwd);
  for (let workTree = folder; ; workTree = dirname(workTree)) {
    const repository = checkoutAt(workTree);
    if (repository) return covers(workTree, folder) ? { folder, repository } : { folder };
    if (dirname(workTree) === workTree) return { folder };
  }
}

/**
 * Whether `folder` belongs to the project or work tree at `root`. The home folder, and any above it, covers only itself:
 * it may be a repository of dotfiles, but holds the person's keys and all their other work.
 */
export function covers(root: string, folder: string): boolean {
  return root === folder || (isWithin(folder, root) && !isWithin(realTarget(homeFolder()), root));
}

/** The project at a location. A repository that the board has not met yet gets the name that it would be given. */
export function projectAt({ folder, repository }: Location, board: Board): Project | undefined {
  if (repository) return projectOf(repository, board);
  const around = [...board.projects.values()].filter(({ root }) => covers(root, folder));
  return around.sort((a, b) => b.root.length - a.root.length)[0];
}

/** Whether the board has it, with this folder and this repository. */
export function isOnBoard({ name, root, mark }: Project, board: Board): boolean {
  const known = board.projects.get(name);
  return known?.root === root && known.mark === mark;
}

/** Whether both are in checkouts of one repository. */
export function isOneRepository(one: Location, other: Location): boolean {
  return one.repository?.mark !== undefined && one.repository.mark === other.repository?.mark;
}

/** The checkout at a location, or the folder of a project that is no repository. */
export function workTreeAt(location: Location, board: Board): string | undefined {
  return location.repository?.workTree ?? projectAt(location, board)?.root;
}

/** Where the caller works on a project: its own checkout if it is in that project, or else `usual` or the main one. */
export function workTreeFor(project: string | null, at: Location, board: Board, usual?: string): string | undefined {
  if (project === null || projectAt(at, board)?.name === project) return workTreeAt(at, board);
  return usual ?? board.projects.get(project)?.root;
}

/** A task's files are read from the root of a checkout, although its sender may be in a subfolder. */
export function filesFromRoot(files: string[] | undefined, at: Location, board: Board): string[] | undefined {
  const root = files && workTreeAt(at, board);
  if (!root || root === at.folder) return files;
  return files.map((file) => {
    const isFromRoot = existsSync(join(root, file)) && !existsSync(join(at.folder, file));
    if (isAbsolute(file) || /^(~|\w+:)[/\\]/.test(file) || isFromRoot) return file;
    return join(relative(root, at.folder), file).replaceAll(sep, "/");
  });
}
