// Empties a stand-in folder. Hosts save by renaming, which replaces our link, so the only copy of a file may be in there.
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { messageOf, systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";

/** Its paths start at the stand-in. */
export interface Furnishing {
  /** What is meant to end with the run, such as an ephemeral session. */
  passing: string[];
  /** The text that has been added to a copy of the user's file. */
  additions: Record<string, string>;
}

interface Inventory extends Furnishing {
  original: string;
  runId: string;
  /** What we have put there. `source` is how the user's file was, for one that the host may replace. */
  given: Record<string, { own: string; source?: string }>;
}

/** It is kept on disk, so that another process can finish the job. */
const INVENTORY = ".agentbridge-inventory";
const GONE = { recursive: true, force: true, maxRetries: 3 };

export function takeInventory(folder: string, facts: Omit<Inventory, "given">): void {
  const given = filesIn(folder).map((name) => {
    const stats = lstatSync(join(folder, name));
    // A copy of the settings has the run's own rights and servers, which must never become the user's.
    const isFaithful =
      stats.isSymbolicLink() || name in facts.additions || isSameFile(join(folder, name), join(facts.original, name));
    const source = isFaithful ? stampOf(join(facts.original, name)) : undefined;
    return [name, { own: contentOf(join(folder, name)), source }];
  });
  const path = join(folder, INVENTORY);
  writeFileSync(`${path}.new`, JSON.stringify({ ...facts, given: Object.fromEntries(given) }), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/** Removes the folder, unless a file could not be moved out of it. Returns a sentence for each that is not in its usual place. */
export function handBack(folder: string): string[] {
  const notes: string[] = [];
  let isEmptied = true;
  const attempt = (name: string, work: () => void) => {
    try {
      work();
    } catch (error) {
      isEmptied = false;
      noteFault(`handing back ${join(folder, name)}`, error);
      notes.push(`${join(folder, name)} stays there for now (${messageOf(error)}).`);
    }
  };
  attempt(".", () => {
    // Without an inventory, no host has been started in it.
    if (!existsSync(join(folder, INVENTORY))) return;
    const inventory: Inventory = JSON.parse(readFileSync(join(folder, INVENTORY), "utf8"));
    for (const name of inventory.passing) rmSync(join(folder, name), GONE);
    for (const name of filesIn(folder).filter((one) => one !== INVENTORY))
      attempt(name, () => notes.push(...handBackFile(folder, name, inventory)));
  });
  if (isEmptied) attempt(".", () => rmSync(folder, GONE));
  return notes;
}

function handBackFile(folder: string, name: string, { original, runId, given, additions }: Inventory): string[] {
  const [path, usual] = [join(folder, name), join(original, name)];
  const before = Object.hasOwn(given, name) ? given[name] : undefined;
  if (before?.own === contentOf(path) || isSameFile(path, usual)) {
    rmSync(path);
    return [];
  }
  const isOursOut = !Object.hasOwn(additions, name) || takeOut(additions[name] ?? "", path);
  const mayTakeItsPlace = before ? isOursOut && before.source === stampOf(usual) : !isTaken(usual);
  // The user's file may itself be a link, as into a repository of dotfiles.
  const target = mayTakeItsPlace ? (existsSync(usual) ? realpathSync(usual) : usual) : freeName(`${usual}.${runId}`);
  move(path, target);
  return mayTakeItsPlace ? [] : [`What ${runId} saved as ${usual} is in ${target}.`];
}

/** Whether it was still there as we wrote it. */
function takeOut(addition: string, path: string): boolean {
  const text = lstatSync(path).isFile() ? readFileSync(path, "utf8") : "";
  const at = text.lastIndexOf(addition);
  if (at === -1) return false;
  const [start, rest] = [text.slice(0, at), text.slice(at + addition.length)];
  writeFileSync(path, start && rest && !start.endsWith("\n") ? `${start}\n${rest}` : start + rest);
  return true;
}

function move(path: string, target: string): void {
  mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  try {
    renameSync(path, target);
  } catch (error) {
    if (systemCodeOf(error) !== "EXDEV") throw error;
    // The host's other windows must never read half a file.
    const temporary = freeName(join(dirname(target), `.${basename(target)}.agentbridge`));
    cpSync(path, temporary, { verbatimSymlinks: true });
    renameSync(temporary, target);
    rmSync(path);
  }
}

/** Files and links, at any depth. No link is followed. */
function filesIn(folder: string, inner = ""): string[] {
  return readdirSync(join(folder, inner), { withFileTypes: true }).flatMap((entry) => {
    const name = join(inner, entry.name);
    if (entry.isDirectory()) return filesIn(folder, name);
    return entry.isFile() || entry.isSymbolicLink() ? [name] : [];
  });
}

function contentOf(path: string): string {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  // Every run loads this file, and few need `node:crypto`, which takes milliseconds to load.
  return isSmall(stats)
    ? process.getBuiltinModule("node:crypto").createHash("sha256").update(readFileSync(path)).digest("hex")
    : stampOf(path);
}

/** Settings and logins are, and nothing else is worth reading. */
function isSmall({ size }: Stats): boolean {
  return size <= 4 * 2 ** 20;
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : "missing";
}

/** As is a hard link that has been written through. */
function isSameFile(path: string, usual: string): boolean {
  const stats = statSync(usual, { throwIfNoEntry: false });
  return stats?.isFile() === true && contentOf(path) === contentOf(realpathSync(usual));
}

function isTaken(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function freeName(wanted: string): string {
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}-${number}`;
  return name;
}
