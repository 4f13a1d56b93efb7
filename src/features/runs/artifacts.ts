// The files that runs leave in the data folder.
import { closeSync, lstatSync, readdirSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { DAY } from "../../base/time.ts";
import { isRunId, type Run } from "../../board/model/run.ts";
import { act, type Context } from "../../context/context.ts";
import { attachmentFolder } from "../../runs/attachments.ts";
import { folderOfRun, openRunFile } from "../../runs/process/run-files.ts";
import { scratchFolder } from "../../runs/process/scratch-files.ts";
import { isKept, runsNewestFirst } from "../../store/run-shards.ts";
import { requireRun } from "../items/find-run.ts";

export interface Artifact {
  name: string;
  path: string;
  bytes: number;
  changedAt: number;
}

/** Hosts cut a tool's output at about 30,000 characters. */
const PAGE_BYTES = 20_000;

export function artifactsOf(context: Context, id: string): Artifact[] {
  const folder = folderOfRun(context.paths.data, id);
  return folder ? filesIn(folder) : [];
}

/** Opens a file, which the caller closes. A negative offset counts from its end. */
export async function requireArtifact(context: Context, input: string, name: string, offset = 0) {
  const { id } = await requireRun(context, input);
  const file = artifactsOf(context, id).some((one) => one.name === name)
    ? openRunFile(context.paths.data, id, name)
    : undefined;
  const next = `Run \`agentbridge runs show ${id}\`.`;
  if (!file) throw new BridgeError("NOT_FOUND", `${id} has no file ${quoted(name, 80)}.`, next);
  const { size } = file.stats;
  return { fd: file.fd, size, start: Math.trunc(offset < 0 ? Math.max(0, size + offset) : Math.min(offset, size)) };
}

/** One page of a file. */
export async function readArtifact(context: Context, input: string, name: string, offset?: number) {
  const { fd, size, start } = await requireArtifact(context, input, name, offset);
  try {
    const page = Buffer.alloc(PAGE_BYTES);
    const end = start + readSync(fd, page, 0, PAGE_BYTES, start);
    return { text: page.toString("utf8", 0, end - start), start, end, size };
  } finally {
    closeSync(fd);
  }
}

export async function keepRun(context: Context, input: string, wanted: boolean): Promise<Run> {
  const run = await requireRun(context, input);
  await act(context, () => ({ events: [{ type: "run.kept", run: run.id, isKept: wanted }] }));
  return run;
}

export interface Purged {
  runs: string[];
  bytes: number;
  kept: string[];
}

/** Deletes the files of runs that ended this long ago, in every project. Their records and answers stay. */
export async function purgeRuns(
  context: Context,
  { days, dryRun }: { days: number; dryRun?: boolean },
): Promise<Purged> {
  const { store, paths } = context;
  const before = Date.now() - days * DAY;
  const purged: Purged = { runs: [], bytes: 0, kept: [] };
  for await (const { id, end, job } of runsNewestFirst(store)) {
    if (!end || Date.parse(end.at) > before) continue;
    const folders = [
      folderOfRun(context.paths.data, id),
      job?.attachments && attachmentFolder(job.attachments, paths.data),
    ].flatMap((one) => one ?? []);
    if (folders.length === 0) continue;
    if (await isKept(store, id)) {
      purged.kept.push(id);
      continue;
    }
    purged.runs.push(id);
    for (const { bytes } of folders.flatMap(filesIn)) purged.bytes += bytes;
    const leftovers = isRunId(id) ? [scratchFolder(paths, id)] : [];
    for (const folder of dryRun ? [] : [...folders, ...leftovers]) rmSync(folder, { recursive: true, force: true });
  }
  return purged;
}

function filesIn(folder: string): Artifact[] {
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats?.isFile() ? [{ name, path, bytes: stats.size, changedAt: stats.mtimeMs }] : [];
    });
}
