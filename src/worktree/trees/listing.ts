// Which files of a checkout are part of the work, by its own git.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isTrackedOnly } from "../capture.ts";
import { RawTree } from "../raw-tree.ts";
import { openRepository, type Repository } from "../repository.ts";
import { entriesOf, fromRaw, type Raw } from "../run-git.ts";

/** A checkout, or a submodule in it. Paths are from its own root. */
export interface Part {
  /** Empty, or a submodule's path and a slash. */
  prefix: Raw;
  repository: Repository;
  /** What is tracked, and what is untracked and not ignored. */
  files: Raw[];
  /** Also those that are not checked out. */
  submodules: Raw[];
  /** What a sparse checkout leaves out. */
  skipped: Raw[];
  /** What git is told to take as unchanged. */
  assumed: Raw[];
}

/** The checkout comes first. */
export async function partsOf(repository: Repository, prefix: Raw = ""): Promise<[Part, ...Part[]]> {
  const part: Part = { prefix, repository, files: [], submodules: [], skipped: [], assumed: [] };
  const others = isTrackedOnly(repository) ? [] : ["--others", "--exclude-standard"];
  for (const line of entriesOf(await repository.git(["ls-files", "-z", "-v", "--stage", ...others]))) {
    const tag = line[0];
    const path = line.slice(tag === "?" ? 2 : line.indexOf("\t") + 1);
    if (tag !== "?" && line.startsWith("160000", 2)) part.submodules.push(path);
    // One that ends in a slash is a repository of its own, such as another agent's worktree.
    else if (!path.endsWith("/")) part.files.push(path);
    if (tag === "S" || tag === "s") part.skipped.push(path);
    if (tag === "h" || tag === "s") part.assumed.push(path);
  }
  const disk = new RawTree(repository.workTree);
  const inner: Part[] = [];
  for (const path of new Set(part.submodules)) {
    const folder = join(repository.workTree, fromRaw(path));
    if (disk.folder(path) && existsSync(join(folder, ".git")))
      inner.push(...(await partsOf(await openRepository(folder, repository.env), `${prefix}${path}/`)));
  }
  return [part, ...inner];
}

export function fromTop(parts: Part[], pathsOf: (part: Part) => Raw[]): Raw[] {
  return parts.flatMap((part) => (part.prefix ? pathsOf(part).map((path) => part.prefix + path) : pathsOf(part)));
}
