// Whose an environment is: that of the project in which its process was started.
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Board } from "../../board/model/board.ts";
import type { Settings } from "../../settings/config.ts";
import { projectFolders } from "../../settings/known-folders.ts";
import { isWithin, type Paths, realTarget } from "../../settings/paths.ts";

/** A process that has the board open. */
export type Holder = Settings & { store: { state: Board } };

/** How the holder's environment stands to work in a folder. It is `neutral` if it is no project's. */
export function standingIn(folder: string | undefined, holder: Holder): "own" | "neutral" | "foreign" {
  const from = envFolderOf(holder);
  if (folder === from) return "own";
  const owner = ownerOf(from, holder);
  if (owner === (folder ? ownerOf(folder, holder) : undefined)) return "own";
  return owner === undefined ? "neutral" : "foreign";
}

export function envFolderOf({ envFolder }: Settings): string {
  return envFolder ?? process.cwd();
}

/** A path that is the same for all folders of one project. The board can name it only if the person has been there. */
export function ownerOf(path: string, { paths, store }: Holder): string | undefined {
  const folder = realTarget(path);
  const repository = repositoryAround(folder, paths);
  if (repository) return repository;
  const around = projectFolders(paths)
    .filter((known) => isWithin(folder, known))
    .sort((a, b) => b.length - a.length);
  const roots = new Set([...store.state.projects.values()].map(({ root }) => root));
  return around.find((known) => roots.has(known)) ?? around[0];
}

export function checkoutAround(folder: string, paths: Paths): string | undefined {
  const home = realTarget(paths.home);
  for (let around = folder; !isWithin(home, around) && dirname(around) !== around; around = dirname(around)) {
    const dotGit = join(around, ".git");
    // Codex's sandbox puts an empty `.git` into folders that have none.
    if (existsSync(join(dotGit, "HEAD")) || isFile(dotGit)) return around;
  }
  return undefined;
}

/** An agent can write a `.git` file that names any repository, so that counts only if the repository names it too. */
export function repositoryAround(folder: string, paths: Paths): string | undefined {
  const checkout = checkoutAround(folder, paths);
  if (!checkout) return undefined;
  const dotGit = join(checkout, ".git");
  const gitFolder = pathIn(dotGit);
  if (!gitFolder) return dotGit;
  if (pathIn(join(gitFolder, "gitdir")) === dotGit) return dirname(dirname(gitFolder));
  return isWithin(gitFolder, checkout) ? gitFolder : dotGit;
}

function pathIn(file: string): string | undefined {
  if (!isFile(file)) return undefined;
  return realTarget(
    resolve(
      dirname(file),
      readFileSync(file, "utf8")
        .replace(/^gitdir: /, "")
        .trim(),
    ),
  );
}

function isFile(path: string): boolean {
  return existsSync(path) && lstatSync(path).isFile();
}
