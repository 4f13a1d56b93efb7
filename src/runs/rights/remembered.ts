// The commands that the person has allowed for good: a file each, named by a digest, where no sandboxed agent can add one.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fromRoot, isWithin, type Paths, realTarget } from "../../settings/paths.ts";
import { namesIn, savedJson, saveJson } from "../../system/files.ts";
import { checkoutAround, type Holder, ownerOf } from "./ownership.ts";

export interface Remembered {
  id: string;
  /** Without its secrets. */
  command: string;
  /** From the top of the checkout, so that it holds in every worktree. */
  folder: string;
  at: string;
}

/** One exact command in one folder of one project. */
export interface Rule {
  path: string;
  folder: string;
}

/** Enough to tell a project's few apart. The file's name has the whole digest. */
const ID_CHARACTERS = 8;

/** The project is that of `runFolder`, wherever the agent has gone since. */
export function ruleFor(command: string, cwd: string, runFolder: string, holder: Holder): Rule {
  const start = realTarget(runFolder);
  const top = checkoutAround(start, holder.paths) ?? projectOf(start, holder);
  const place = realTarget(resolve(start, cwd));
  const folder = isWithin(place, top) ? fromRoot(place, top) || "." : place;
  return { folder, path: join(rulesOf(start, holder), digest(JSON.stringify([command, folder]))) };
}

export function isRemembered({ path }: Rule): boolean {
  return existsSync(path);
}

export function remember({ path, folder }: Rule, command: string, at: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  saveJson(path, { command, folder, at });
}

/** Those of the project that a folder is in, oldest first. */
export function rememberedIn(folder: string, holder: Holder): Remembered[] {
  return filesOf(folder, holder)
    .flatMap(({ id, path }) => {
      const saved = savedJson<Omit<Remembered, "id">>(path);
      return saved ? { ...saved, id } : [];
    })
    .sort((a, b) => a.at.localeCompare(b.at));
}

export function forget(ids: string[], folder: string, holder: Holder): void {
  for (const { id, path } of filesOf(folder, holder)) if (ids.includes(id)) rmSync(path, { force: true });
}

export function rememberedFolder({ trusted }: Paths): string {
  return join(trusted, "allowed-commands");
}

function filesOf(folder: string, holder: Holder): { id: string; path: string }[] {
  const rules = rulesOf(realTarget(folder), holder);
  const names = namesIn(rules).filter((name) => !name.endsWith(".tmp"));
  return names.map((name) => ({ id: name.slice(0, ID_CHARACTERS), path: join(rules, name) }));
}

function rulesOf(folder: string, holder: Holder): string {
  return join(rememberedFolder(holder.paths), digest(projectOf(folder, holder)).slice(0, 32));
}

function projectOf(folder: string, holder: Holder): string {
  return ownerOf(folder, holder) ?? folder;
}

function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
