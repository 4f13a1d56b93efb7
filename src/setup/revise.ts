import type { Entry } from "./entry.ts";
import { Document, type Syntax } from "./formats/document.ts";
import { isContainer, isEmpty, same } from "./formats/tree.ts";
import { layoutBetween, withLayout } from "./layout.ts";
import { place, prune, withdraw } from "./place-entry.ts";
import type { FileRecord, Receipt } from "./receipts.ts";
import { BOM } from "./settings-file.ts";

/** A file, and what in it is ours. No `text` means no file, and no `record` that nothing is ours. */
interface FileState {
  text?: string;
  record?: FileRecord;
}

export function newRecord(syntax: Syntax, isCreated: boolean): FileRecord {
  return { syntax, isCreated, entries: [], containers: [] };
}

export function documentOf(syntax: Syntax, text = ""): Document {
  return new Document(syntax, text.startsWith(BOM) ? text.slice(1) : text);
}

/** The file as it is once `owners` have the `wanted` entries in it, and no others. */
export function revise(state: FileState, syntax: Syntax, owners: string[], wanted: Entry[]): FileState {
  const record = structuredClone(state.record) ?? newRecord(syntax, state.text === undefined);
  record.isCreated ||= state.text === undefined;
  const document = documentOf(syntax, state.text);
  const before = document.text;
  const unclaimed = new Set(record.entries.filter((receipt) => receipt.owners.some((owner) => owners.includes(owner))));
  for (const receipt of unclaimed) receipt.owners = receipt.owners.filter((owner) => !owners.includes(owner));

  for (const entry of wanted) {
    const old = receiptFor(entry, record.entries, unclaimed);
    const placed = place(document, record, entry, old);
    if (!placed) continue;
    if (!old) record.entries.push({ owners: [entry.owner], ...placed });
    else unclaimed.delete(Object.assign(old, placed, { owners: [...new Set([...old.owners, entry.owner])] }));
  }
  withdrawAll(document, record, (receipt) => receipt.owners.length === 0);

  const bom = state.text?.startsWith(BOM) ? BOM : "";
  if (record.entries.length === 0) {
    const text = withLayout(document.text, record.layout);
    return record.isCreated && isBlank(syntax, text) ? {} : { text: bom + text };
  }
  if (document.text !== before) {
    const original = state.record ? withLayout(bare(before, state.record), state.record.layout) : before;
    record.layout = layoutBetween(bare(document.text, record), original);
  }
  return { text: document.text === before ? state.text : bom + document.text, record };
}

/** The receipt of the same entry, or else of an earlier version of it. */
export function receiptFor(entry: Entry, receipts: Receipt[], earlier: Set<Receipt>): Receipt | undefined {
  const here = receipts.filter(({ kind, path }) => kind === entry.kind && same(path, entry.path));
  return (
    here.find(({ value }) => entry.kind === "value" || same(value, entry.value)) ??
    here.find((receipt) => earlier.has(receipt) && isContainer(receipt.value) && isContainer(entry.value))
  );
}

function withdrawAll(document: Document, record: FileRecord, isDue: (receipt: Receipt) => boolean): void {
  const due = record.entries.filter(isDue).reverse();
  record.entries = record.entries.filter((receipt) => !isDue(receipt));
  const switches = due.filter(({ value }) => typeof value === "boolean" || typeof value === "number");
  for (const receipt of due) if (!switches.includes(receipt)) withdraw(document, receipt);
  if (due.length > 0) prune(document, record);
  for (const receipt of switches) if (!isNeeded(document, record, receipt, switches)) withdraw(document, receipt);
  if (switches.length > 0) prune(document, record);
}

/** Such as Cursor's `"version": 1`, once the user has put hooks of their own into the file that we began. */
function isNeeded(document: Document, record: FileRecord, { path }: Receipt, switches: Receipt[]): boolean {
  const parent = path.slice(0, -1);
  const isOurs = parent.length === 0 ? record.isCreated : record.containers.some(({ path }) => same(path, parent));
  const keys = Object.keys(document.get(parent) ?? {});
  return isOurs && keys.some((key) => !switches.some(({ path }) => same(path, [...parent, key])));
}

/** The text with all of ours taken out. */
function bare(text: string, record: FileRecord): string {
  const document = new Document(record.syntax, text);
  withdrawAll(document, structuredClone(record), () => true);
  return document.text;
}

function isBlank(syntax: Syntax, text: string): boolean {
  return /^[\s{}]*$/.test(text) && isEmpty(new Document(syntax, text).get([]));
}
