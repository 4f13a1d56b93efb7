// Some hosts take settings only from their own folder. A run gets a folder of links to the user's, with a few files replaced.

import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { HOME_VARIABLE, MAKES_SYMLINKS } from "../../platform/facts.ts";
import type { Furnishing } from "./hand-back.ts";
import type { LaunchContext, LaunchRequest } from "./launcher.ts";

/** Names the folder that a stand-in stands in for. */
const MARKER = ".agentbridge-original";

interface Stay {
  /** Fills the empty folder. */
  furnish(folder: string): Furnishing | Promise<Furnishing>;
  use(folder: string): Promise<void>;
}

/** Between the run's id and the rest of a stand-in's name. */
const INFIX = ".home-";

/** Afterwards, what the run has saved there goes to the original, and the rest is removed: copied settings may hold secrets. */
export async function withStandIn(original: string, context: LaunchContext, { furnish, use }: Stay): Promise<void> {
  const { handBack, takeInventory } = await import("./hand-back.ts");
  // It lies beside the run's own files, since those are removed unseen if the supervisor dies.
  const runFolder = dirname(dirname(context.file(MARKER, original)));
  const settle = (folder: string) => {
    for (const note of handBack(folder)) context.log(`${note}\n`);
  };
  for (const folder of adoptLeftovers(runFolder)) settle(folder);
  const folder = mkdtempSync(runFolder + INFIX);
  try {
    writeFileSync(join(folder, MARKER), original);
    takeInventory(folder, { original, runId: basename(runFolder), ...(await furnish(folder)) });
    await use(folder);
  } finally {
    settle(folder);
  }
}

/** The stand-ins of runs that are over. Of two runs that find one, only one can rename it. */
function adoptLeftovers(runFolder: string): string[] {
  const parent = dirname(runFolder);
  return readdirSync(parent).flatMap((name) => {
    const [owner = "", rest] = name.split(INFIX);
    if (rest === undefined || existsSync(join(parent, owner))) return [];
    try {
      renameSync(join(parent, name), runFolder + INFIX + rest);
      return [runFolder + INFIX + rest];
    } catch (error) {
      if (systemCodeOf(error) !== "ENOENT") noteFault(`taking over ${name}`, error);
      return [];
    }
  });
}

/** A run that another has started inherits the path of that one's stand-in, with servers that act in its name. */
export function originalOf(folder: string): string {
  return textIn(join(folder, MARKER)) || folder;
}

/** A run that one of these servers starts may outlast the stand-in, so they get the variable that names the original. */
export function withVariable(
  servers: LaunchRequest["servers"],
  variable: Record<string, string>,
): LaunchRequest["servers"] {
  return Object.fromEntries(
    Object.entries(servers).map(([name, server]) => [name, { ...server, env: { ...variable, ...server.env } }]),
  );
}

interface Differences {
  /** Written in place of the user's. */
  files: Record<string, string>;
  without: string[];
  /** Folders that are made first if they are missing, so that the host saves straight into the user's. */
  lasting: string[];
}

export function mirror(from: string, to: string, { files, without, lasting }: Differences): void {
  mkdirSync(to, { recursive: true });
  for (const name of lasting) mkdirSync(join(from, name), { recursive: true, mode: 0o700 });
  for (const name of existsSync(from) ? readdirSync(from) : []) {
    if (!(name in files) && !without.includes(name) && !name.endsWith(".lock")) link(join(from, name), join(to, name));
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(to, name), text, { mode: 0o600, flag: "wx" });
}

export function link(target: string, path: string): void {
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) return;
  if (!MAKES_SYMLINKS && stats.isFile()) linkOrCopy(target, path);
  else symlinkSync(target, path, "junction");
}

/** No hard link reaches another drive. What the host saves in a copy is handed back afterwards. */
function linkOrCopy(target: string, path: string): void {
  try {
    linkSync(target, path);
  } catch (error) {
    if (systemCodeOf(error) !== "EXDEV") throw error;
    copyFileSync(target, path);
  }
}

export function homeOf({ env }: Pick<LaunchRequest, "env">): string {
  return env[HOME_VARIABLE] || homedir();
}

/** Empty if there is no such file. */
export function textIn(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return "";
  if (stats.size > 4 * 2 ** 20) throw new Error(`${file} is larger than 4 MiB.`);
  return readFileSync(file, "utf8");
}
