// Has git delete the objects that nothing needs, and pack the others, while tasks go on using them.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { idFrom } from "../run-git.ts";
import { copyIndex, type Trees, withScratch } from "./store.ts";

interface Needed {
  /** Those that name no tree here are passed over. */
  ids: string[];
  indexes: string[];
}

/** An object that was written in the last `days` stays in any case, as an operation that is under way may need it. */
export async function collect(trees: Trees, { ids, indexes }: Needed, days: number): Promise<void> {
  const { git } = trees;
  const named = new Set(ids);
  for (const index of indexes) named.add(await treeOf(trees, index));
  const found = await git(["cat-file", "--batch-check"], { input: [...named].map((id) => `${id}\n`).join("") });
  const needed = found.match(/^\w+(?= tree )/gm) ?? [];
  const kept = (await git(["for-each-ref", "--format=%(refname)", "refs/kept"])).split("\n").filter(Boolean);
  const wanted = new Set(needed.map((id) => `refs/kept/${id}`));
  const changes = [
    ...kept.filter((ref) => !wanted.has(ref)).map((ref) => `delete ${ref}\n`),
    ...needed.map((id) => `update refs/kept/${id} ${id}\n`),
  ];
  await git(["update-ref", "--stdin"], { input: changes.join("") });
  keepObjectFolders(trees);
  const settings = ["-c", "repack.writeBitmaps=false", "-c", "gc.packRefs=false"];
  await git([...settings, "gc", "--quiet", `--prune=${days}.days.ago`]);
}

/** Git locks the index that it reads, which would make a task's own git fail, so it gets a copy. */
function treeOf(trees: Trees, index: string): Promise<string> {
  return withScratch(trees, (_, copy) => {
    copyIndex(index, copy);
    // An index of the other object format has no tree here.
    return idFrom(trees.git(["write-tree"], { env: { GIT_INDEX_FILE: copy } }).catch(() => ""));
  });
}

/** `gc` removes each empty folder, also one that another git has just made for an object, which is then lost. */
function keepObjectFolders({ folder }: Trees): void {
  for (let byte = 0; byte < 256; byte++) {
    const objects = join(folder, "objects", byte.toString(16).padStart(2, "0"));
    mkdirSync(objects, { recursive: true });
    writeFileSync(join(objects, "keep"), "");
  }
}
