// Which project a repository is. It is known by its mark, and not by its path, which another repository may have taken.
import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { slug } from "../base/input.ts";
import type { Board, Project } from "../board/model/board.ts";
import { realTarget } from "../settings/paths.ts";
import { type Checkout, checkoutAt } from "../worktree/layout.ts";
import { likenessOf, markOf } from "../worktree/mark.ts";
import { originOf } from "../worktree/origin.ts";

/** The project as the board should have it. A repository that the board has not met gets the name that it would be given. */
export function projectOf(checkout: Checkout, board: Board): Project {
  const { root, mark } = checkout;
  const local = [...board.projects.values()].filter(({ machine }) => !machine);
  const atRoot = local.find((project) => project.root === root);
  if (mark === undefined) return atRoot ?? formerOwner(checkout, local) ?? newProject(checkout, board);
  if (atRoot?.mark === mark) return atRoot;

  const known = knownAs(checkout, atRoot, local);
  if (!known) return newProject(checkout, board);
  return known !== atRoot && isStillIn(known.root, checkout) ? known : { ...known, root, mark };
}

/** Earlier releases made a second project of the worktrees of a repository whose git folder lies apart. */
export function twinOf({ gitFolder, root }: Checkout, board: Board): Project | undefined {
  if (gitFolder === root) return undefined;
  return [...board.projects.values()].find((project) => project.root === gitFolder && !project.machine);
}

function knownAs(checkout: Checkout, atRoot: Project | undefined, local: Project[]): Project | undefined {
  const { mark, gitFolder } = checkout;
  const withMark = (likeness: string) => local.filter((project) => likenessOf(project.mark, mark) === likeness);
  const same = withMark("same").find((project) => project.root !== gitFolder);
  if (same) return same;
  // In its own place, a backup or a fresh clone of the same remote goes on where the repository has left off.
  const isHeir = ({ mark: old, remote, root }: Project) =>
    !old || likenessOf(old, mark) !== undefined || (remote !== undefined && remote === originOf(root));
  if (atRoot && isHeir(atRoot)) return atRoot;
  return (
    local.find((project) => project.root === gitFolder && isHeir(project)) ??
    withMark("same")[0] ??
    withMark("carried").find((project) => !likenessOf(project.mark, markIn(project.root)))
  );
}

/** Whether the project's folder has this very repository, and is no worse a root than the one that the caller sees. */
function isStillIn(folder: string, { root, gitFolder, mark }: Checkout): boolean {
  if (realTarget(folder) !== folder || (!checkoutAt(folder) && root !== gitFolder)) return false;
  return likenessOf(markIn(folder), mark) === "same";
}

function markIn(folder: string): string | undefined {
  return checkoutAt(folder)?.mark ?? (existsSync(folder) ? markOf(folder) : undefined);
}

/** A worktree goes on pointing to where its repository was, until `git worktree repair`. */
function formerOwner({ gitFolder }: Checkout, local: Project[]): Project | undefined {
  const isThere = (root: string) => root === gitFolder || root === dirname(gitFolder);
  return local.find(({ formerRoots }) => formerRoots?.some(isThere)) ?? local.find(({ root }) => isThere(root));
}

function newProject({ root, mark }: Checkout, board: Board): Project {
  const remote = originOf(root);
  const elsewhere = remote && [...board.projects.values()].find((one) => one.machine && one.remote === remote);
  return { name: elsewhere ? elsewhere.name : freeName(root, board), root, remote, mark };
}

export function freeName(root: string, board: Board): string {
  // A bare repository may be hidden in the folder that holds its worktrees.
  const folder = basename(root) === ".bare" ? dirname(root) : root;
  const base = slug(basename(folder, ".git")) ?? "project";
  let name = base;
  for (let number = 2; board.projects.has(name); number++) name = `${base}-${number}`;
  return name;
}
