import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { BridgeError } from "../base/errors.ts";
import type { Config } from "./config.ts";
import { type Env, expandHome, isFullPath, isWithin, type Paths } from "./paths.ts";
import { readTextFile } from "./text-file.ts";

export interface Constitution {
  file: string;
  text: string;
}

interface Settings {
  config: Config;
  env: Env;
  paths: Paths;
}

/** One place where a constitution may be. */
interface Place {
  file: string;
  /** The setting that names it, and that promises it is there. */
  promisedBy?: string;
  /** The project's folder, if the path was taken from there. */
  folder?: string;
}

export const READ_TAG = "constitution-read";
/** For a reader that may lack a shell, or our MCP server. */
const EITHER_WAY = "`agentbridge constitution`, or the MCP tool read_constitution";

/** In order of precedence. `folders` are the work tree, then the main checkout, which may have an untracked file. */
export function constitutionPlaces(folders: string[], { config, env, paths }: Settings): Place[] {
  const placesOf = (path: string, promisedBy?: string): Place[] =>
    isFullPath(path)
      ? [{ file: expandHome(path, paths.home), promisedBy }]
      : folders.map((folder) => ({ file: resolve(folder, path), folder, promisedBy }));
  if (env.CONSTITUTION_FILE) return placesOf(env.CONSTITUTION_FILE, "CONSTITUTION_FILE");
  const { file } = config.constitution;
  if (file && isFullPath(file)) return placesOf(file, "constitution.file");
  // The settings are for all projects, and not every project has the file that they name.
  return [...(file ? placesOf(file) : []), ...placesOf("CONSTITUTION.md")];
}

/** Undefined where there is none. Throws where there should be one, and it cannot be read. */
export function loadConstitution(folders: string[], settings: Settings): Constitution | undefined {
  const places = constitutionPlaces(folders, settings);
  const place = places.find(({ file }) => existsSync(file)) ?? places.find(({ promisedBy }) => promisedBy);
  if (!place) return undefined;
  const { file, folder, promisedBy = "constitution.file" } = place;
  const refuse = (problem: string, next: string) =>
    new BridgeError("BAD_CONFIG", `The constitution ${file} ${problem}.`, next);
  const text = readTextFile(file, promisedBy, refuse);
  if (text === undefined) throw refuse("does not exist", `Correct ${promisedBy}, which names it, or create the file.`);
  // An MCP server runs outside the sandbox, and a cloned repository must not make it show a private key.
  const target = realpathSync.native(file);
  if (folder && target !== file && !isWithin(target, folder) && !/\.(md|markdown)$/i.test(target)) {
    throw refuse("is a link to a file outside the project that is not Markdown", `Name that file in ${promisedBy}.`);
  }
  return { file, text: text.replace(/\r\n?/g, "\n").trimEnd() };
}

export function wantsReadTag({ constitution: { enforcement = "soft" } }: Config): boolean {
  return enforcement !== "soft";
}

/** Our own sentences for whoever has not read it. */
export function pleaseRead(config: Config, way = EITHER_WAY): string {
  return [
    `Read all of it first: ${way}.`,
    config.constitution.enforcement === "hard" ? "Until then your edits and board changes are refused." : [],
    wantsReadTag(config) ? `Your first checkpoint needs the tag ${READ_TAG}.` : [],
  ]
    .flat()
    .join(" ");
}

/** For the prompt of a run in `folders`, which has read nothing yet. */
export function constitutionForRun(folders: string[], settings: Settings): string | undefined {
  const isThere = constitutionPlaces(folders, settings).some(({ file }) => existsSync(file));
  return isThere ? `This project has a constitution. ${pleaseRead(settings.config)}` : undefined;
}
