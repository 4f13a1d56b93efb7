// Whether a data folder is a replica of a team's board. Where the team is, it does not say: it is not trusted.
import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CREATE, withPlainFile } from "../../system/files.ts";
import { SessionFiles } from "../sessions/session-files.ts";

/** A follower looks every few seconds. */
export const BEHIND_AFTER = 30_000;
const CURRENT = "replica.current";
const FOLLOWED = "replica.followed";

const markerIn = (folder: string) => join(folder, "remote");

/** Undefined for a board of its own. It changes with each `connect`, after which nothing in memory may be kept. */
export function membershipOf(folder: string): number | undefined {
  try {
    return lstatSync(markerIn(folder), { throwIfNoEntry: false })?.mtimeMs;
  } catch {
    // Reading the journal says what is wrong with the folder.
    return undefined;
  }
}

export function markAsReplica(folder: string): void {
  unmarkAsReplica(folder);
  withPlainFile(markerIn(folder), CREATE, () => {});
}

export function unmarkAsReplica(folder: string): void {
  rmSync(markerIn(folder), { force: true });
  new SessionFiles(folder).remove(CURRENT);
}

export function noteCurrent(folder: string): void {
  new SessionFiles(folder).touch(CURRENT);
}

/** When the replica was last known to have all that the team has. */
export function lastCurrent(folder: string): number | undefined {
  return new SessionFiles(folder).timeOf(CURRENT);
}

export function noteFollowed(folder: string, isSo: boolean): void {
  new SessionFiles(folder)[isSo ? "touch" : "remove"](FOLLOWED);
}

export function isFollowed(folder: string): boolean {
  return Date.now() - (new SessionFiles(folder).timeOf(FOLLOWED) ?? 0) < BEHIND_AFTER;
}
