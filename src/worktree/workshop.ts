import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathsOf } from "../settings/paths.ts";
import type { Repository } from "./repository.ts";
import { gitRunner, type RunGit, toRaw } from "./run-git.ts";

/** These outrank every `.gitattributes`, so bytes go in and come out as they are. */
const ATTRIBUTES = "* -text -crlf -filter -ident -working-tree-encoding !eol !diff\n";

/**
 * Git on a repository's files and objects, from a temporary git folder with a config and an index of its own. It never
 * reads the repository's config, so no filter, hook, diff driver or remote that is named there can run.
 */
export type Workshop = RunGit;

/** With `discard`, new objects go when the workshop does, and nothing is written to the repository. */
export async function inWorkshop<Result>(
  repository: Repository,
  newObjects: "keep" | "discard",
  use: (workshop: Workshop) => Promise<Result>,
): Promise<Result> {
  const { program, workTree, objects, env } = repository;
  const folder = await privateFolder(pathsOf(env).trusted);
  try {
    // The work tree may be the home folder.
    await writeFile(join(folder, ".gitignore"), "*\n");
    for (const name of ["refs", "info", "objects/info"]) await mkdir(join(folder, name), { recursive: true });
    await writeFile(join(folder, "HEAD"), "ref: refs/heads/none\n");
    await writeFile(join(folder, "config"), configOf(repository));
    await writeFile(join(folder, "info/attributes"), ATTRIBUTES);
    await writeFile(join(folder, "objects/info/alternates"), `${objects}\n`);
    return await use(
      gitRunner(program, ["--no-pager"], workTree, {
        ...Object.fromEntries(Object.entries(env).filter(([name]) => !/^GIT_/i.test(name))),
        HOME: folder,
        XDG_CONFIG_HOME: folder,
        GIT_CONFIG_NOSYSTEM: "1",
        GIT_DIR: folder,
        GIT_WORK_TREE: ".",
        GIT_OBJECT_DIRECTORY: newObjects === "keep" ? objects : join(folder, "objects"),
      }),
    );
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function commitTree(workshop: Workshop, tree: string, message: string, parent?: string): Promise<string> {
  return (await workshop(["commit-tree", tree, ...(parent ? ["-p", parent] : [])], { input: toRaw(message) })).trim();
}

/** Sandboxed agents can write the temporary folder. Whoever cannot write the trusted one is in a sandbox as well. */
async function privateFolder(trusted: string): Promise<string> {
  try {
    await mkdir(trusted, { recursive: true, mode: 0o700 });
    return await mkdtemp(join(trusted, "git-"));
  } catch {
    return mkdtemp(join(tmpdir(), "agentbridge-git-"));
  }
}

function configOf({ objectFormat }: Repository): string {
  return `[core]
repositoryFormatVersion = 1
fileMode = ${process.platform !== "win32"}
symlinks = true
longPaths = true
quotePath = false
[extensions]
objectFormat = ${objectFormat}
[user]
name = agentbridge
email = agentbridge@localhost
`;
}
