import { join } from "node:path";
import { isBridgeError } from "../base/errors.ts";
import { toName } from "../base/input.ts";
import type { AgentConfig, ProjectConfig } from "../settings/config.ts";
import type { Paths } from "../settings/paths.ts";
import { tryLock } from "../system/lock.ts";
import { documentOf } from "./revise.ts";
import { BOM, checkWritable, fileError, readOwnText, realPath, writeText } from "./settings-file.ts";

/** Sets some of an agent's keys in config.json, and takes out those that are undefined. Without `changes`, the agent goes. */
export function storeAgent(name: string, changes: AgentConfig | undefined, paths: Paths): Promise<void> {
  return storeEntry("agents", name, changes, paths, toName);
}

/** The same for a project, by the key that it has there. */
export function storeProject(key: string, changes: ProjectConfig, paths: Paths): Promise<void> {
  return storeEntry("projects", key, changes, paths);
}

async function storeEntry(
  section: "agents" | "projects",
  name: string,
  changes: object | undefined,
  paths: Paths,
  nameOf = (key: string): string | undefined => key,
): Promise<void> {
  const file = realPath(paths.config);
  let unlock: (() => void) | undefined;
  try {
    // Setup writes the same file.
    unlock = await tryLock(join(paths.trusted, "setup"), { waitMs: 20_000, staleMs: 15_000 });
    if (!unlock) throw new Error("another command is changing it");
    const before = readOwnText(file);
    const document = documentOf("json", before);
    const spelling = Object.keys(document.get([section]) ?? {}).find((key) => nameOf(key) === name);
    const path = [section, spelling ?? name];
    if (!changes) document.remove(path);
    else if (!spelling) document.set(path, JSON.parse(JSON.stringify(changes)));
    else {
      for (const [key, value] of Object.entries(changes)) {
        if (value === undefined) document.remove([...path, key]);
        else if (document.get([...path, key]) !== value) document.set([...path, key], value);
      }
    }
    const after = (before?.startsWith(BOM) ? BOM : "") + document.text;
    if (after === before) return;
    checkWritable(file);
    writeText(file, after);
  } catch (error) {
    throw isBridgeError(error) ? error : fileError(paths.config, error);
  } finally {
    unlock?.();
  }
}
