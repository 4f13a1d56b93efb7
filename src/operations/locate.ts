import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Board, Project } from "../board/board.ts";
import { slug } from "../board/input.ts";
import { isWithin, realTarget } from "../settings/paths.ts";
import { originOf } from "../worktree/origin.ts";

export interface Location {
  /** The caller's folder, with symlinks resolved. */
  folder: string;
  /** The git checkout around it, and the root of the repository's main checkout. */
  repository?: { workTree: string; root: string };
}

/** Reads `.git` itself: spawning git is slow, and fails in some sandboxes. */
export function locate(cwd: string): Location {
  const folder = existsSync(cwd) ? realpathSync.native(cwd) : resolve(cwd);
  for (let workTree = folder; ; workTree = dirname(workTree)) {
    const root = repositoryRoot(workTree);
    if (root) return covers(workTree, folder) ? { folder, repository: { workTree, root } } : { folder };
    if (dirname(workTree) === workTree) return { folder };
  }
}

/**
 * Whether `folder` belongs to the project or work tree at `root`. The home folder, and any above it, covers only itself:
 * it may be a repository of dotfiles, but holds the person's keys and all their other work.
 */
export function covers(root: string, folder: string): boolean {
  return root === folder || (isWithin(folder, root) && !isWithin(realTarget(homedir()), root));
}

function repositoryRoot(workTree: string): string | undefined {
  const dotGit = join(workTree, ".git");
  try {
    const stats = statSync(dotGit, { throwIfNoEntry: false });
    // Codex's sandbox puts an empty `.git` into folders that have none.
    if (!stats?.isFile()) return stats && existsSync(join(dotGit, "HEAD")) ? workTree : undefined;
    const pointer = /^gitdir: (.+)/.exec(readFileSync(dotGit, "utf8"))?.[1];
    if (!pointer) return undefined;
    // A linked worktree names its repository. A submodule does not, and is a project of its own.
    const gitFolder = resolve(workTree, pointer.trim());
    if (!existsSync(join(gitFolder, "commondir"))) return workTree;
    const common = realpathSync.native(resolve(gitFolder, readFileSync(join(gitFolder, "commondir"), "utf8").trim()));
    return basename(common) === ".git" ? dirname(common) : common;
  } catch {
    return undefined;
  }
}

/** The project at a location. A repository that the board has not met yet gets the name that it would be given. */
export function projectAt({ folder, repository }: Location, board: Board): Project | undefined {
  const projects = [...board.projects.values()];
  if (!repository)
    return projects.filter(({ root }) => covers(root, folder)).sort((a, b) => b.root.length - a.root.length)[0];
  const known = projects.find(({ root }) => root === repository.root);
  if (known) return known;
  const remote = originOf(repository.root);
  const elsewhere = remote && projects.find((project) => project.machine && project.remote === remote);
  return { name: elsewhere ? elsewhere.name : freeName(repository.root, board), root: repository.root, remote };
}

/** Whether the board has it, with this folder. */
export function isOnBoard({ name, root }: Project, board: Board): boolean {
  return board.projects.get(name)?.root === root;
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

export function freeName(root: string, board: Board): string {
  const base = slug(basename(root, ".git")) ?? "project";
  let name = base;
  for (let number = 2; board.projects.has(name); number++) name = `${base}-${number}`;
  return name;
}
