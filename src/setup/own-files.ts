import { existsSync, lstatSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { BridgeError, isBridgeError, messageOf } from "../base/errors.ts";
import { isWithin, type Paths } from "../settings/paths.ts";
import { readWiredHosts, type WiredHosts, wiredHostsPath } from "../settings/wired-hosts.ts";
import { tryLock } from "../system/lock.ts";
import { changeOf, type FileChange } from "./apply.ts";
import { diffOf } from "./diff.ts";
import { type Receipts, writeReceipts } from "./receipts.ts";
import { SCRIPT_HEADER, scriptsOf, stateOfScript } from "./scripts.ts";
import { makeFolder, readText, realPath, removeEmptyFolders, writeText } from "./settings-file.ts";

/** Runs `work` while no other setup does, then removes the folders that were made for us and are empty. */
export async function takeTurn<T extends { receipts: Receipts }>(paths: Paths, work: () => T): Promise<T> {
  try {
    const made = makeFolder(paths.trusted, 0o700);
    const unlock = await tryLock(join(paths.trusted, "setup"), { waitMs: 20_000, staleMs: 15_000 });
    if (!unlock) throw new Error("it is read-only, or another setup is running");
    let folders = made;
    try {
      const result = work();
      const { receipts } = result;
      receipts.folders = removeEmptyFolders([...receipts.folders, ...made]);
      folders = receipts.folders;
      writeReceipts(receipts, paths);
      return result;
    } finally {
      unlock();
      removeEmptyFolders(folders);
    }
  } catch (error) {
    if (isBridgeError(error)) throw error;
    const message = `${paths.trusted} cannot be written (${messageOf(error)}).`;
    throw new BridgeError("FAILED", message, "Run the command in a terminal of your own, outside any agent's sandbox.");
  }
}

export function checkFolders({ data, trusted, home }: Paths): void {
  const exposed = [trusted, home].find((folder) => isWithin(realPath(folder), realPath(data)));
  if (!exposed) return;
  throw new BridgeError(
    "BAD_CONFIG",
    `${exposed} is inside the data folder ${data}, which sandboxed agents may write.`,
    "Give AGENTBRIDGE_HOME a folder of its own, and keep AGENTBRIDGE_CONFIG outside it.",
  );
}

/** A sandbox can only be granted a folder that exists. */
export function makeDataFolder({ data }: Paths): void {
  try {
    makeFolder(data, 0o700);
    if (!lstatSync(realPath(data)).isDirectory()) throw new Error("a file is in its place");
  } catch (error) {
    const message = `The data folder ${data} cannot be made (${messageOf(error)}).`;
    throw new BridgeError("STORE_UNAVAILABLE", message, "Set AGENTBRIDGE_HOME to a folder that you can write.");
  }
}

export function writeScripts(paths: Paths, receipts: Receipts, dryRun = false): FileChange[] {
  return scriptsOf(paths).map((script) => {
    const { file, text } = script;
    const state = stateOfScript(script);
    if (state === "present") return { file, action: "unchanged" };
    const before = state === "outdated" ? readText(file) : undefined;
    // With AGENTBRIDGE_CONFIG in the home folder, this is the user's own ~/bin.
    if (state !== "missing" && receipts.installs.length === 0 && !before?.startsWith(SCRIPT_HEADER)) {
      const next = "Move it away, or put AGENTBRIDGE_CONFIG in a folder of its own.";
      throw new BridgeError("BAD_CONFIG", `${file} exists, and setup did not write it.`, next);
    }
    const action = state === "missing" ? "created" : "changed";
    if (dryRun) return { file, action, diff: diffOf(file, before, text) };
    receipts.folders.push(...makeFolder(dirname(file)));
    writeText(file, text, 0o755);
    return { file, action };
  });
}

export function removeScripts(paths: Paths, receipts: Receipts, dryRun = false): FileChange[] {
  // src/bytecode/make.ts keeps it there if it cannot write the package.
  if (!dryRun) rmSync(join(paths.home, ".config", "agentbridge", "bytecode"), { recursive: true, force: true });
  return scriptsOf(paths).flatMap(({ file, text }) => {
    const before = ["present", "outdated"].includes(stateOfScript({ file, text })) ? readText(file) : undefined;
    if (!before?.startsWith(SCRIPT_HEADER)) return [];
    if (dryRun) return { ...changeOf(file, before, undefined), diff: diffOf(file, before, undefined) };
    rmSync(file);
    receipts.folders.push(dirname(file));
    return changeOf(file, before, undefined);
  });
}

/** A damaged file counts as empty, since setup is what mends it. */
export function wiredHostsOf(paths: Paths): WiredHosts {
  try {
    return readWiredHosts(paths);
  } catch {
    return {};
  }
}

export function saveWiredHosts(hosts: WiredHosts, { installs }: Receipts, paths: Paths): void {
  const kept = Object.entries(hosts).filter(([name]) => installs.some(({ host }) => host === name));
  const path = wiredHostsPath(paths);
  if (kept.length > 0) {
    makeFolder(paths.trusted, 0o700);
    writeText(path, `${JSON.stringify({ version: 1, hosts: Object.fromEntries(kept) }, null, 2)}\n`, 0o600);
  } else if (existsSync(paths.trusted)) rmSync(path, { force: true });
}
