import { accessSync, constants, readdirSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { foldersAround, type RawTree } from "../raw-tree.ts";
import { fromRaw, type Raw } from "../run-git.ts";
import type { Change } from "./compare.ts";

/** Git would delete an ignored file that is in its way, and would stop half-way at a folder that it cannot write. */
export function checkWayIsClear(changes: Change[], disk: RawTree): void {
  const going = new Set(changes.flatMap(({ path, change }) => (change === "deleted" ? path : [])));
  const staying = (path: Raw): Raw | undefined => {
    if (!disk.folder(path)) return disk.stat(path) && !going.has(path) ? path : undefined;
    for (const name of readdirSync(disk.onDisk(path), "latin1")) {
      const found = staying(`${path}/${name}`);
      if (found) return found;
    }
    return undefined;
  };
  for (const { path } of changes.filter(({ change }) => change === "added")) {
    const places = [path, ...foldersAround(path).filter((folder) => !disk.folder(folder))];
    const obstacle = places.map(staying).find(Boolean);
    if (!obstacle) continue;
    throw new BridgeError(
      "CONFLICT",
      `${named(obstacle)} is in the way of ${named(path)}, and no snapshot would hold it. Nothing was changed.`,
      "Move it away, then roll back again.",
    );
  }
  const nearest = ({ path }: Change) => foldersAround(path).find((folder) => disk.folder(folder)) ?? "";
  for (const folder of new Set(changes.map(nearest))) {
    try {
      accessSync(disk.onDisk(folder), constants.W_OK);
    } catch {
      const message = `The folder ${named(folder || ".")} cannot be written. Nothing was changed.`;
      throw new BridgeError("FAILED", message, "Make it writable, then roll back again.");
    }
  }
}

function named(path: Raw): string {
  return quoted(fromRaw(path), 200);
}
