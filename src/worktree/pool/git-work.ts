// What an agent has done in git that only its worktree holds: commits on no branch, what is staged, its own submodules.
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../settings/paths.ts";
import { namesIn, savedJson, savedText, saveJson } from "../../system/files.ts";
import { RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, idFrom } from "../run-git.ts";
import { type Link, linksOf, repositoryOf } from "./git-links.ts";
import type { Slot } from "./slot.ts";

/** Git makes these for a new worktree, or when it only reads or fetches. */
const USUAL = /^(HEAD|commondir|gitdir|index|logs|refs|reftable|config\.worktree|info|FETCH_HEAD|lfs)$/;
const OBJECT_ID = /\b[0-9a-f]{40}(?:[0-9a-f]{24})?\b/g;

interface Saved {
  prefix: string;
  head?: string;
}

export async function hasGitWork(slot: Slot, env: Env): Promise<boolean> {
  for (const link of linksOf(slot)) if (await workIn(slot, link, env)) return true;
  return false;
}

/** Each save is a numbered folder, with a pack of the objects and a copy of git's own records. */
export async function saveGitWork(slot: Slot, saves: string, env: Env): Promise<void> {
  for (const link of linksOf(slot)) {
    const work = await workIn(slot, link, env);
    if (!work) continue;
    const folder = join(saves, String(namesIn(saves).length + 1));
    mkdirSync(folder, { recursive: true });
    cpSync(work.own, join(folder, "records"), { recursive: true, verbatimSymlinks: true });
    const input = [...work.ids, `^${link.head}`].map((line) => `${line}\n`).join("");
    const packed = await work.repository.git(["pack-objects", "-q", "--revs", "--stdout"], { input });
    writeFileSync(join(folder, "objects.pack"), packed, { encoding: "latin1", flush: true });
    saveJson(join(folder, "saved.json"), { prefix: link.prefix, head: work.repository.head });
  }
}

/** Makes the objects readable again. Returns the last commit that was checked out. */
export async function restoreGitWork(saves: string, { git }: Repository): Promise<string | undefined> {
  let head: string | undefined;
  for (const name of namesIn(saves).sort((a, b) => Number(a) - Number(b))) {
    const saved = savedJson<Saved>(join(saves, name, "saved.json"));
    if (saved?.prefix !== "") continue;
    await git(["unpack-objects", "-q"], { inputFile: join(saves, name, "objects.pack") });
    head = saved.head;
  }
  // The person may have rewritten and pruned what it was made on.
  const isWhole =
    head &&
    (await git(["rev-list", "--objects", head, "--not", "--all"]).then(
      () => true,
      () => false,
    ));
  return isWhole ? head : undefined;
}

async function workIn(slot: Slot, link: Link, env: Env) {
  const { own, head, prefix } = link;
  if (!own || !existsSync(join(own, "HEAD")) || !new RawTree(slot.folder).folder(prefix.slice(0, -1))) return undefined;
  const repository = await repositoryOf(slot, link, env);
  const staged = entriesOf(await repository.git(["diff-index", "--cached", "-z", "--no-abbrev", head]))
    .filter((line) => /^:\d+ 1[02]0/.test(line))
    .map((line) => line.split(" ")[3] ?? "");
  const records = ["ORIG_HEAD", "logs/HEAD", ...refsIn(own)].map((name) => savedText(join(own, name)) ?? "");
  const named = [repository.head ?? [], staged, records.join(" ").match(OBJECT_ID) ?? []].flat();
  const ids = [...new Set(named)].filter((id) => id !== head && !/^0+$/.test(id));
  const isUsual = readdirSync(own).every((name) => USUAL.test(name)) && refsIn(own).length === 0;
  if (ids.length === 0 && isUsual) return undefined;
  const known = await idFrom(
    repository.git(["cat-file", "--batch-check"], { input: ids.map((id) => `${id}\n`).join("") }),
  );
  return { own, repository, ids: known.match(/^\w+(?= (commit|blob|tag) )/gm) ?? [] };
}

function refsIn(own: string): string[] {
  const disk = new RawTree(own);
  return disk.folder("refs") ? [...disk.filesIn("refs")] : [];
}
