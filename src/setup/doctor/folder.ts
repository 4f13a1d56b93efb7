import { accessSync, closeSync, constants, existsSync, rmSync, statSync, writeSync } from "node:fs";
import { dirname, join } from "node:path";
import { HAS_FILE_MODES } from "../../platform/facts.ts";
import { networkDiskOf } from "../../platform/network-disk.ts";
import { shellWord } from "../../platform/shell-word.ts";
import { cannotWrite, isDenied } from "../../store/journal/failures.ts";
import { CREATE, openPlainFile, uniqueId, withPlainFile } from "../../system/files.ts";
import { realPath } from "../settings-file.ts";
import type { Exam } from "./exam.ts";
import { failure, failureOf, ok, type Result, warning } from "./finding.ts";

const SYNCED =
  /[/\\](Dropbox|OneDrive|iCloud ?Drive|Mobile Documents|CloudStorage|Google ?Drive|My Drive|Nextcloud)( [-(][^/\\]*)?([/\\]|$)/i;

/** The data folder: whether it can be written, by whom, and on what kind of disk. */
export function checkFolder(exam: Exam): Result[] {
  const { data } = exam.paths;
  return [writability(exam), ...privacy(data), ...disk(data)];
}

function writability({ paths: { data }, isSandboxed }: Exam): Result {
  const nearest = nearestExisting(data);
  if (!statSync(nearest).isDirectory()) {
    return failure(`${nearest} is not a folder.`, "Move it away, or set AGENTBRIDGE_HOME to a folder.");
  }
  try {
    if (nearest === data) tryWriting(data);
    else accessSync(nearest, constants.W_OK);
  } catch (error) {
    if (!isSandboxed || !isDenied(error)) return failureOf(cannotWrite(data, error));
    return failure(
      `This command runs in a sandbox that may not write ${data}.`,
      "Run `agentbridge setup --repair` in a terminal of your own, then restart the host. Its MCP tools work meanwhile.",
    );
  }
  if (nearest !== data) return ok(`${data} does not exist yet, and can be made.`);
  return ok(`${data} can be written${isSandboxed ? " from this sandbox" : ""}.`);
}

/** Permission bits say nothing of a sandbox, a read-only mount or a full disk. */
function tryWriting(data: string): void {
  const trial = join(data, `doctor.${uniqueId()}.tmp`);
  try {
    withPlainFile(trial, CREATE, (fd) => writeSync(fd, "\n"));
  } finally {
    if (existsSync(trial)) rmSync(trial);
  }
  // One command under sudo is enough to leave these to another owner.
  const [journal, sessions] = [join(data, "activity.jsonl"), join(data, "sessions")];
  if (existsSync(journal)) closeSync(openPlainFile(journal, constants.O_WRONLY | constants.O_APPEND).fd);
  if (existsSync(sessions)) accessSync(sessions, constants.W_OK);
}

function privacy(data: string): Result[] {
  const stats = existsSync(data) ? statSync(data) : undefined;
  if (!stats?.isDirectory() || !HAS_FILE_MODES || (stats.mode & 0o077) === 0) return [];
  const mode = (stats.mode & 0o777).toString(8);
  return [warning(`${data} is open to other users (mode ${mode}).`, `Run \`chmod 700 ${shellWord(data)}\`.`)];
}

function disk(data: string): Result[] {
  const path = realPath(data);
  const network = networkDiskOf(nearestExisting(path));
  const service = SYNCED.exec(path)?.[1];
  const place = network ? `on a network file system (${network})` : service && `in a synced folder (${service})`;
  if (!place) return [];
  return [
    warning(
      `${path} seems to be ${place}, where entries written at the same time can be lost.`,
      "Move it to a local disk, set AGENTBRIDGE_HOME to the new place, then run `agentbridge setup --repair`.",
    ),
  ];
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
