import { WIRABLE_HOSTS } from "../hosts/wirings.ts";
import { detect } from "./detect.ts";
import type { Entry } from "./entry.ts";
import { same, stringsIn } from "./formats/tree.ts";
import { find } from "./place-entry.ts";
import { type Receipts, readReceipts } from "./receipts.ts";
import { documentOf, newRecord, receiptFor } from "./revise.ts";
import { linkIfReadOnly, readText, realPath } from "./settings-file.ts";
import { entriesOf, installOf, type Machine, setupInputOf } from "./setup-input.ts";

interface Found {
  entry: Entry;
  value: unknown;
}

/**
 * The receipts, and new ones for each host that runs our scripts but has none, as after they were lost. Who added an
 * allow-rule can then no longer be told, so all that is about agentbridge counts as ours.
 */
export function loadReceipts(machine: Machine, project?: string): Receipts {
  const receipts = readReceipts(machine.paths);
  const known = new Set(Object.keys(receipts.files));
  const read = cachedReader();
  for (const host of WIRABLE_HOSTS) {
    for (const scope of new Set([undefined, project])) {
      const install = installOf(host, machine, scope);
      if (receipts.installs.some(({ id }) => id === install.id)) continue;
      const relayed = host.wiring.relayed?.(setupInputOf(host, install, machine));
      if (relayed?.length) install.relays = relayed;
      const entries = entriesOf(install, machine);
      const found = entries.filter(({ file }) => !known.has(realPath(file))).flatMap(read);
      const proofs = found.filter(({ entry, value }) => entry.isOurs(value));
      // Two hosts may share one MCP entry, but never a hook.
      const isOwn = (list: Entry[]) => list.some(({ purpose }) => purpose === "hooks");
      const isWired = isOwn(proofs.map(({ entry }) => entry)) || !isOwn(entries) || detect(host, machine).detected;
      if (proofs.length === 0 || !isWired) continue;
      receipts.installs.push(install);
      for (const { entry, value } of found) if (isAboutUs(entry, value, machine)) adopt(receipts, entry, value);
    }
  }
  return receipts;
}

function isAboutUs(entry: Entry, value: unknown, { paths }: Machine): boolean {
  const words = stringsIn([entry.path, value, entry.syntax === "file" && entry.file]);
  return entry.isOurs(value) || words.some((word) => word.includes("agentbridge") || word === paths.data);
}

function adopt({ files }: Receipts, entry: Entry, current: unknown): void {
  const { owner, kind, path, syntax } = entry;
  const file = realPath(entry.file);
  const record = files[file] ?? { ...newRecord(syntax, file === entry.file), link: linkIfReadOnly(entry.file, file) };
  files[file] = record;
  const shared = receiptFor(entry, record.entries, new Set());
  if (shared) shared.owners.push(owner);
  else record.entries.push({ owners: [owner], kind, path, value: syntax === "file" ? current : entry.value });
  for (let length = 1; length < path.length + (kind === "item" ? 1 : 0); length++) {
    const container = { path: path.slice(0, length), wasNull: false };
    if (!record.containers.some((known) => same(known, container))) record.containers.push(container);
  }
}

function cachedReader(): (entry: Entry) => Found[] {
  const documents = new Map<string, ReturnType<typeof documentOf> | undefined>();
  return (entry) => {
    try {
      if (!documents.has(entry.file)) {
        documents.set(entry.file, undefined).set(entry.file, documentOf(entry.syntax, readText(entry.file)));
      }
    } catch {
      // The command that needs this file will report it.
    }
    const document = documents.get(entry.file);
    const at = document && find(document, entry);
    return at ? [{ entry, value: document.get(at) }] : [];
  };
}
