import type { BridgeError } from "../base/errors.ts";
import type { Env } from "../hosts/common/host.ts";
import type { Purpose } from "../hosts/common/wiring.ts";
import { WIRABLE_HOSTS } from "../hosts/wirings.ts";
import { pathsOf } from "../settings/paths.ts";
import { readWiredHosts } from "../settings/wired-hosts.ts";
import { detect } from "./detect.ts";
import type { Entry } from "./entry.ts";
import { find, place } from "./place-entry.ts";
import type { Install, Receipt, Receipts } from "./receipts.ts";
import { loadReceipts } from "./recover.ts";
import { documentOf, newRecord, receiptFor } from "./revise.ts";
import { type State, scriptsOf, stateOfScript } from "./scripts.ts";
import { fileError, readText, realPath } from "./settings-file.ts";
import { entriesOfAll } from "./setup-input.ts";
import { oldestOf, type Versions } from "./versions.ts";

export type Scope = "user" | "project";

/** All of a host's edits that have one purpose and one file. */
export interface EditStatus {
  purpose: Purpose;
  file: string;
  /** `outdated` also stands for edited, for partly there, and for more than the host's version takes. */
  state: State;
  /** Why it is unreadable. */
  problem?: Pick<BridgeError, "message" | "next">;
}

export interface InstallStatus {
  scope: Scope;
  project?: string;
  toolsets: string[];
  /** The agents that it has a relay to. */
  relays?: string[];
  edits: EditStatus[];
}

export interface HostStatus {
  host: string;
  title: string;
  detected: boolean;
  /** Where its program is on PATH now. */
  program?: string;
  /** The name that `--as` gave it. */
  name?: string;
  /** Empty if it is not wired. */
  installs: InstallStatus[];
}

export interface SetupStatus {
  hosts: HostStatus[];
  /** The two scripts that hosts run. There are none on Windows. */
  scripts: { file: string; state: State }[];
}

/**
 * Writes nothing. `project` is a folder in which to look for entries that have no receipts. A host whose version is
 * not known is taken to be as it was at setup.
 */
export function setupStatus(env: Env, project?: string, versions: Versions = {}): SetupStatus {
  const machine = { paths: pathsOf(env), env };
  const receipts = loadReceipts(machine, project);
  for (const install of receipts.installs) install.version = oldestOf(versions[install.host]) ?? install.version;
  const entries = entriesOfAll(receipts.installs, machine);
  const wired = readWiredHosts(machine.paths);
  return {
    hosts: WIRABLE_HOSTS.map((host) => ({
      host: host.name,
      title: host.wiring.title,
      ...detect(host, machine),
      name: wired[host.name]?.name,
      installs: receipts.installs
        .filter((install) => install.host === host.name)
        .map((install) => installStatus(install, receipts, entries)),
    })),
    scripts: scriptsOf(machine.paths).map((script) => ({ file: script.file, state: stateOfScript(script) })),
  };
}

function installStatus(install: Install, receipts: Receipts, all: Entry[]): InstallStatus {
  const entries = all.filter(({ owner }) => owner === install.id);
  const together = (entry: Entry) =>
    entries.filter(({ purpose, file }) => purpose === entry.purpose && file === entry.file);
  const edits = entries
    .filter((entry) => together(entry)[0] === entry)
    .map((first) => editStatus(first, together(first), entries, receipts));
  const { project, toolsets, relays } = install;
  return { scope: project ? "project" : "user", project, toolsets, relays, edits };
}

/** `all` are the install's entries, of any purpose. */
function editStatus(first: Entry, entries: Entry[], all: Entry[], { files }: Receipts): EditStatus {
  const { purpose, file, syntax, owner, path } = first;
  try {
    const document = documentOf(syntax, readText(file));
    const before = document.text;
    const receipts = files[realPath(file)]?.entries ?? [];
    const own = new Set(receipts.filter(({ owners }) => owners.includes(owner)));
    const isThere = entries.some((entry) => find(document, entry, receiptFor(entry, receipts, own)));
    const wanted = new Set(all.map((entry) => receiptFor(entry, receipts, own)));
    const isSurplus = (receipt: Receipt) => !wanted.has(receipt) && receipt.path[0] === path[0];
    if ([...own].some((receipt) => isSurplus(receipt) && find(document, receipt)))
      return { purpose, file, state: "outdated" };
    for (const entry of entries) place(document, newRecord(syntax, false), entry, receiptFor(entry, receipts, own));
    return { purpose, file, state: document.text === before ? "present" : isThere ? "outdated" : "missing" };
  } catch (error) {
    const { message, next } = fileError(file, error);
    return { purpose, file, state: "unreadable", problem: { message, next } };
  }
}
