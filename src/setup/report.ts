import type { BridgeError } from "../base/errors.ts";
import { wirableHost } from "../hosts/wirings.ts";
import type { FileChange } from "./apply.ts";
import type { Install } from "./receipts.ts";
import type { Scope } from "./status.ts";

export interface HostReport {
  host: string;
  title: string;
  scope: Scope;
  project?: string;
  files: FileChange[];
  name?: string;
  relays?: string[];
  renamed?: boolean;
  detected?: boolean;
  afterwards?: string;
  /** The oldest that is installed, if each is known. */
  version?: string;
  /** It was wired before, and is too old now. */
  warning?: string;
  /** It is too old, and was not wired. */
  error?: BridgeError;
}

/** What setup or uninstall did or, in a dry run, would do. */
export interface Report {
  dryRun: boolean;
  hosts: HostReport[];
  /** Our own: the scripts, and config.json. */
  files: FileChange[];
  dataFolder: string;
}

export function hostReport(
  { id, host, project, version }: Install,
  changes: (FileChange & { owners: string[] })[],
): HostReport {
  return {
    host,
    title: wirableHost(host)?.wiring.title ?? host,
    scope: project ? "project" : "user",
    project,
    version,
    files: changes.filter(({ owners }) => owners.includes(id)).map(({ owners: _, ...change }) => change),
  };
}
