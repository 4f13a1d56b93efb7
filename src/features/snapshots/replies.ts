import { suggest } from "../../base/suggestion.ts";
import { count, firstFew, oneLine, quoted, quotedBlock } from "../../base/text.ts";
import { age, quiet } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import { KEPT_DAYS, type Snapshot } from "../../worktree/snapshots/catalog.ts";
import type { Created } from "../../worktree/snapshots/save.ts";
import type { Diff, Listed, Rollback } from "./snapshots.ts";

/** Hosts cut a tool's output at about 30,000 characters, and the list of files needs some of those. */
export const TEXT_PATCH_BYTES = 20_000;
const MAX_NAMED = 20;

export function createdReply(created: Created): Reply {
  const { id, files, repositories, isTrackedOnly } = created;
  return {
    parts: [
      `Made snapshot ${id} of ${count(files, "file")}.`,
      ...notCovered(repositories),
      ...(isTrackedOnly ? ["  left out, as this is the home folder: all that git does not track"] : []),
    ],
    next: suggest("snapshot diff", id),
    json: () => ({ ...snapshotJson(created), repositories }),
  };
}

export function snapshotsReply(all: Listed[], limit?: number): Reply {
  const shown = all.slice(0, limit);
  const json = () => ({ snapshots: shown.map(snapshotJson), total: all.length });
  if (all.length === 0) return { parts: ["This repository has no snapshots."], next: suggest("snapshot create"), json };
  const fields = shown.map(({ id, createdAt, by, files, message, isHere, worktree }) => ({
    id,
    ago: age(createdAt),
    by: oneLine(by) + (isHere ? "" : ` in ${worktree === undefined ? "the main work tree" : quoted(worktree, 80)}`),
    files,
    message: message ?? "",
  }));
  const table = {
    header: ["ID", "AGE", "BY", "FILES", "MESSAGE"],
    rows: fields.map(({ id, ago, by, files, message }) => [id, quiet(ago), by, String(files), oneLine(message)]),
    plain: fields.map(
      ({ id, ago, by, files, message }) =>
        `${id} ${ago} ago by ${by}, ${count(files, "file")}${message && `: ${quoted(message, 200)}`}`,
    ),
  };
  return {
    parts: [`${count(all.length, "snapshot")}, newest first:`, table],
    more:
      shown.length < all.length ? `${all.length - shown.length} more: raise the limit to ${all.length}.` : undefined,
    json,
  };
}

export function diffReply({ from, to, files, patch, isCut }: Diff): Reply {
  const span = `from snapshot ${from.id} to ${to ? `snapshot ${to.id}` : "the work tree"}`;
  const json = () => ({ from: from.id, to: to?.id ?? null, files, patch, truncated: isCut });
  if (files.length === 0) return { parts: [`Nothing has changed ${span}.`], json };
  const kinds = (["added", "modified", "deleted"] as const).flatMap((kind) =>
    pathLine(
      kind,
      files.flatMap(({ path, change }) => (change === kind ? path : [])),
    ),
  );
  const whole = `agentbridge snapshot diff ${from.id}${to ? ` ${to.id}` : ""} --json`;
  return {
    parts: [`${count(files.length, "file")} changed ${span}.`, ...kinds, quotedBlock(patch)],
    more: isCut ? `The diff is cut here. \`${whole}\` gives more.` : undefined,
    json,
  };
}

export function rollbackReply({ snapshot, backup, restored, removed, repositories, hasHeadMoved }: Rollback): Reply {
  return {
    parts: [
      `Rolled back to snapshot ${snapshot.id}. What was there before is snapshot ${backup.id}.`,
      ...(restored.length + removed.length === 0 ? ["No file had changed."] : []),
      ...pathLine("restored", restored),
      ...pathLine("removed", removed),
      ...notCovered(repositories),
      ...(hasHeadMoved ? ["HEAD has moved since the snapshot, and stays where it is now."] : []),
    ],
    more: `\`agentbridge snapshot rollback ${backup.id}\` undoes this, for ${KEPT_DAYS} days.`,
    json: () => ({ id: snapshot.id, backup: backup.id, restored, removed, repositories, headMoved: hasHeadMoved }),
  };
}

export function removedReply(snapshot: Snapshot): Reply {
  return {
    parts: [`Removed snapshot ${snapshot.id}.`],
    json: () => snapshotJson(snapshot),
  };
}

function snapshotJson({ id, commit, createdAt, by, message, files, head, worktree, expiresAt }: Snapshot) {
  return {
    id,
    commit,
    createdAt,
    by,
    message: message ?? null,
    files,
    head: head ?? null,
    worktree: worktree ?? null,
    expiresAt: expiresAt ?? null,
  };
}

function notCovered(repositories: string[]): string[] {
  return pathLine("left out, as repositories of their own", repositories);
}

function pathLine(heading: string, paths: string[]): string[] {
  return paths.length === 0 ? [] : [`  ${heading}: ${firstFew(paths, MAX_NAMED, (path) => quoted(path, 120))}`];
}
