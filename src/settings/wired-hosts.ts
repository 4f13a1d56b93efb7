import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError, messageOf } from "../base/errors.ts";
import type { Paths } from "./paths.ts";

/** What setup has learnt of a host. It lies beside `config.json`, because `program` gets run. */
interface WiredHost {
  /** Its name on the board, if setup gave it one. */
  name?: string;
  /** Where its program was, for a courier that has no useful PATH. */
  program?: string;
}

export type WiredHosts = Record<string, WiredHost | undefined>;

export function wiredHostsPath({ trusted }: Paths): string {
  return join(trusted, "hosts.json");
}

export function readWiredHosts(paths: Paths): WiredHosts {
  const path = wiredHostsPath(paths);
  try {
    return existsSync(path) ? { ...JSON.parse(readFileSync(path, "utf8")).hosts } : {};
  } catch (error) {
    const next = "Delete it, then run `agentbridge setup --repair`.";
    throw new BridgeError("BAD_CONFIG", `${path} cannot be read (${messageOf(error)}).`, next);
  }
}
