// Git keeps only the executable bit, so a private file would come back readable to all.
import { chmodSync } from "node:fs";
import * as z from "zod/mini";
import type { RawTree } from "../raw-tree.ts";
import type { Raw } from "../run-git.ts";

const PERMISSIONS = 0o777;
/** Such as a shared folder's setgid. These stay as they are. */
const SPECIAL_BITS = 0o7000;

export const MODES = z.object({ usual: z.number(), others: z.array(z.tuple([z.string(), z.number()])) });

type Modes = z.infer<typeof MODES>;

export function modesOf(paths: Raw[], disk: RawTree): Modes {
  const all = withModes(paths, disk).map(([path, mode]): [Raw, number] => [path, mode & PERMISSIONS]);
  const counts = new Map<number, number>();
  for (const [, mode] of all) counts.set(mode, (counts.get(mode) ?? 0) + 1);
  const [usual = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return { usual, others: all.filter(([, mode]) => mode !== usual) };
}

/** Returns the paths whose mode was another. */
export function restoreModes(paths: Raw[], { usual, others }: Modes, disk: RawTree): Raw[] {
  const unusual = new Map(others);
  return withModes(paths, disk).flatMap(([path, mode]) => {
    const wanted = (unusual.get(path) ?? usual) & PERMISSIONS;
    if ((mode & PERMISSIONS) === wanted) return [];
    chmodSync(disk.onDisk(path), (mode & SPECIAL_BITS) | wanted);
    return path;
  });
}

function withModes(paths: Raw[], disk: RawTree): [Raw, number][] {
  return paths.flatMap((path) => {
    const stats = disk.stat(path);
    return stats && !stats.isSymbolicLink() ? [[path, stats.mode]] : [];
  });
}
