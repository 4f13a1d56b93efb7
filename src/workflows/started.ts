// A started workflow's file and settings. They lie beside `config.json`, as its commands are taken from them.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { BridgeError, messageOf } from "../base/errors.ts";
import type { Job } from "../board/model/run.ts";
import type { Level } from "../board/model/task.ts";
import type { Paths } from "../settings/paths.ts";
import { replaceFile } from "../system/files.ts";
import { readSource, type Source } from "./source.ts";
import type { Givens } from "./template.ts";

export interface Started {
  version: 1;
  /** The copy's name. */
  file: string;
  /** Where the original lay, for the schemas that it names. */
  origin: string;
  givens: Givens;
  cwd: string;
  workTree: string;
  /** What the work tree is known by when it has moved. Absent on a disk that gives folders no identity. */
  identity?: string;
  /** For each step that an agent does: who, and how. */
  assignments: (Assignment | null)[];
  /** Its steps work in one worktree, which lands if it succeeds. */
  hasWorktree?: true;
  contractFormat: "json" | "toon";
  snapshots: boolean;
  autoRollback: boolean;
  /** The work tree as it was at the start, for `{{diff}}`. */
  firstSnapshot?: string;
  /** As it was before the first step that may write, since the start or the resume. The person may work in it until then. */
  rollbackTo?: string;
  /** Only format 1 rolled a workflow back by itself. */
  isRolledBack?: boolean;
  /** Both are taken back when it ends, so that nothing in the journal can set it going again with them. */
  mayRunCommands: boolean;
  isPersons: boolean;
}

export interface Assignment {
  agent: string;
  permissions: Level;
  /** Absent if the step is delivered. */
  job?: Omit<Job<string>, "task">;
  workTree?: string;
}

export const SETTINGS = "started.json";

export function copyName({ path }: Source): string {
  return `workflow${extname(path).toLowerCase()}`;
}

export function saveCopy(copy: string, source: Source, paths: Paths): void {
  const folder = folderOf(copy, paths);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, copyName(source)), source.text, { mode: 0o600, flush: true });
}

export function saveStarted(copy: string, started: Started, paths: Paths): void {
  const path = join(folderOf(copy, paths), SETTINGS);
  replaceFile(path, (temporary) => writeFileSync(temporary, JSON.stringify(started), { mode: 0o600, flush: true }));
}

export function readStarted(copy: string, paths: Paths): Started {
  const path = join(folderOf(copy, paths), SETTINGS);
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    throw new BridgeError(
      "NOT_FOUND",
      `The saved copy of the workflow cannot be read (${messageOf(error)}).`,
      "Start it anew.",
    );
  }
}

export function changeStarted(copy: string, change: Partial<Started>, paths: Paths): Started {
  const started = { ...readStarted(copy, paths), ...change };
  saveStarted(copy, started, paths);
  return started;
}

export function readCopy(copy: string, { file }: Started, paths: Paths): Source {
  return readSource(join(folderOf(copy, paths), file));
}

export function copiesFolder({ trusted }: Paths): string {
  return join(trusted, "started-workflows");
}

/** The name comes from the journal. */
function folderOf(copy: string, paths: Paths): string {
  return join(copiesFolder(paths), copy.replace(/\W/g, "_") || "_");
}
