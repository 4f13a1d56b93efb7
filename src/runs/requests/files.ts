// A request lies beside `config.json`, where no sandboxed agent can write. The person is shown that file and nothing
// from the journal, and answers by renaming it. Only one rename can succeed, so a request is settled once.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import type { Board } from "../../board/model/board.ts";
import type { ProcessId } from "../../board/model/run.ts";
import type { PermissionRequest } from "../../hosts/launch/launcher.ts";
import { type Paths, realTarget } from "../../settings/paths.ts";
import { namesIn, renamePatiently, savedJson, savedText, saveJson } from "../../system/files.ts";
import { stateOf } from "../../system/process-table.ts";
import { scratchFolder } from "../process/scratch-files.ts";

/** Its texts are as the person is to read them, without secrets. */
export interface OpenRequest extends PermissionRequest {
  id: string;
  /** The data folder, as several boards may share the settings. */
  board: string;
  task: string;
  run: string;
  agent: string;
  cwd: string;
  at: string;
  /** How long it waits. */
  minutes: number;
  supervisor: ProcessId;
}

/** `withdrawn` is the supervisor's own. */
const VERDICTS = ["allowed", "always", "denied", "withdrawn"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Answer {
  verdict: Verdict;
  /** The person's words for the agent. */
  body?: string;
}

const PREFIX = "request-";

export function putRequest(request: OpenRequest, paths: Paths): void {
  for (const old of allRequests(paths)) if (isOrphan(old)) removeRequest(old, paths);
  mkdirSync(folderOf(request, paths), { recursive: true, mode: 0o700 });
  saveJson(openFileOf(request, paths), request);
}

/** One for each task that has any: its oldest. */
export function openRequests({ runs }: Board, paths: Paths): OpenRequest[] {
  const board = realTarget(paths.data);
  const open = allRequests(paths)
    .filter((request) => request.board === board && runs.has(request.run) && !isOrphan(request))
    .sort((a, b) => a.at.localeCompare(b.at));
  return open.filter((request) => open.find(({ task }) => task === request.task) === request);
}

/** False if it has been settled already. */
export function settle(request: OpenRequest, { verdict, body }: Answer, paths: Paths): boolean {
  const folder = folderOf(request, paths);
  return unlessGone(() => {
    if (body) writeFileSync(join(folder, "body"), body, { mode: 0o600 });
    renamePatiently(openFileOf(request, paths), join(folder, verdict));
  });
}

/** Undefined while it is open. */
export function answerTo(request: OpenRequest, paths: Paths): Answer | undefined {
  if (existsSync(openFileOf(request, paths))) return undefined;
  const folder = folderOf(request, paths);
  const verdict = VERDICTS.find((name) => existsSync(join(folder, name))) ?? "withdrawn";
  return { verdict, body: savedText(join(folder, "body")) };
}

export function markSeen(request: OpenRequest, paths: Paths): void {
  unlessGone(() => writeFileSync(join(folderOf(request, paths), "seen"), "", { mode: 0o600 }));
}

export function isSeen(request: OpenRequest, paths: Paths): boolean {
  return existsSync(join(folderOf(request, paths), "seen"));
}

export function removeRequest(request: OpenRequest, paths: Paths): void {
  rmSync(folderOf(request, paths), { recursive: true, force: true, maxRetries: 3 });
}

/** Its supervisor removes it once it has read the answer. */
export function isTaken(request: OpenRequest, paths: Paths): boolean {
  return !existsSync(folderOf(request, paths));
}

export function openFileOf(request: Pick<OpenRequest, "id">, paths: Paths): string {
  return join(folderOf(request, paths), "open");
}

function folderOf({ id }: Pick<OpenRequest, "id">, paths: Paths): string {
  return scratchFolder(paths, PREFIX + id);
}

function allRequests(paths: Paths): OpenRequest[] {
  return namesIn(scratchFolder(paths, ""))
    .filter((name) => name.startsWith(PREFIX))
    .flatMap((name) => savedJson<OpenRequest>(openFileOf({ id: name.slice(PREFIX.length) }, paths)) ?? []);
}

function isOrphan({ supervisor }: OpenRequest): boolean {
  return stateOf(supervisor) === "dead";
}

function unlessGone(change: () => void): boolean {
  try {
    change();
    return true;
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return false;
    throw error;
  }
}
