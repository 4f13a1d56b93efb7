import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, messageOf } from "../board/errors.ts";
import type { Paths } from "./paths.ts";

/** What setup has learnt of a host. It lies beside `config.json`, because `program` gets run. */
interface WiredHost {
  /** Its name on the board, if setup gave it one. */
  name?: string;
  /** Where its program was, for a courier that has no useful PATH. */
  program?: string;
}

export type WiredHosts = Record<string, WiredHost | undefined>;

function pathOf({ trusted }: Paths): string {
  return join(trusted, "hosts.json");
}

export function readWiredHosts(paths: Paths): WiredHosts {
  const path = pathOf(paths);
  try {
    return existsSync(path) ? { ...JSON.parse(readFileSync(path, "utf8")).hosts } : {};
  } catch (error) {
    const next = "Delete it, then run `agentbridge setup --repair`.";
    throw new BridgeError("BAD_CONFIG", `${path} cannot be read (${messageOf(error)}).`, next);
  }
}

export function writeWiredHosts(hosts: WiredHosts, paths: Paths): void {
  const path = pathOf(paths);
  mkdirSync(paths.trusted, { recursive: true, mode: 0o700 });
  writeFileSync(`${path}.${process.pid}`, `${JSON.stringify({ version: 1, hosts }, null, 2)}\n`, { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}
