import type { Entry } from "./entry.ts";
import type { Document } from "./formats/document.ts";
import { isContainer, isEmpty, isTable, type Path, same, stringsIn, valueAt } from "./formats/tree.ts";
import type { FileRecord, Receipt } from "./receipts.ts";

/** Where an entry stands now, if anywhere. A list's item is found by its content, which the user may have edited. */
export function find(document: Document, entry: Entry | Receipt, old?: Receipt): Path | undefined {
  const found = document.get(entry.path);
  if (entry.kind === "value") return found === undefined ? undefined : entry.path;
  const tests = [
    (item: unknown) => same(item, entry.value),
    (item: unknown) => same(item, old?.value),
    (item: unknown) => sharesCommand(item, old?.value ?? entry.value),
    (item: unknown) => "resembles" in entry && entry.resembles(item),
  ];
  const index = tests.map((test) => (Array.isArray(found) ? found.findIndex(test) : -1)).find((index) => index !== -1);
  return index === undefined ? undefined : [...entry.path, index];
}

/** Adds the entry, or brings it up to date where it stands. Returns no receipt if the user already had it. */
export function place(
  document: Document,
  record: FileRecord,
  entry: Entry,
  old?: Receipt,
): Omit<Receipt, "owners"> | undefined {
  const { kind, path, value } = entry;
  const at = find(document, entry, old);
  if (!at) {
    const list = document.get(path);
    const target = kind === "value" ? path : [...path, Array.isArray(list) ? list.length : 0];
    for (let length = document.depthOf(target) + 1; length < target.length; length++) {
      const container = target.slice(0, length);
      if (record.containers.some((known) => same(known.path, container))) continue;
      record.containers.push({ path: container, wasNull: document.get(container) === null });
    }
    document.set(target, value);
    return { kind, path, value, replaced: old?.replaced };
  }
  const current = document.get(at);
  if (entry.ifAbsent) return old;
  const share = shareOf(current, entry);
  if (old || entry.isOurs(current)) {
    update(document, at, share === current ? old?.value : share, value);
    return { kind, path, value, replaced: old?.replaced };
  }
  if (same(current, value)) return undefined;
  update(document, at, share, value);
  return { kind, path, value, replaced: share };
}

/** A group of hooks may also hold handlers of the user's, which are no part of our entry. */
function shareOf(found: unknown, entry: Entry): unknown {
  const handlers = valueAt(found, ["hooks"]);
  if (!Array.isArray(handlers) || handlers.length < 2) return found;
  return { hooks: [handlers.find((handler) => entry.resembles(handler))] };
}

/** Takes the entry out, or puts back what it replaced. */
export function withdraw(document: Document, receipt: Receipt): void {
  const { value, replaced } = receipt;
  const at = find(document, receipt);
  if (!at) return;
  const current = document.get(at);
  // A switch or a whole file that the user has changed since is theirs now.
  if (!isContainer(value) && document.syntax !== "block" && !same(current, value)) return;
  const handler = sharedHandler(document, at, value);
  if (replaced !== undefined) update(document, at, value, replaced);
  else document.remove(handler ?? at);
}

/** Removes the tables and lists that were made for us, once they are empty. */
export function prune(document: Document, record: FileRecord): void {
  for (const { path, wasNull } of record.containers.toSorted((a, b) => b.path.length - a.path.length)) {
    if (!isEmpty(document.get(path))) continue;
    if (wasNull) document.set(path, null);
    else document.remove(path);
  }
  record.containers = record.containers.filter(({ path }) => isContainer(document.get(path)));
}

/** Goes key by key from `base` to `wanted`, so that what the user or the host has added to our entry stays. */
function update(document: Document, path: Path, base: unknown, wanted: unknown): void {
  const current = document.get(path);
  if (same(current, wanted)) return;
  if (isTable(current) && isTable(wanted)) {
    for (const [key, inner] of Object.entries(wanted)) update(document, [...path, key], valueAt(base, [key]), inner);
    for (const key of Object.keys(isTable(base) ? base : {})) if (!(key in wanted)) document.remove([...path, key]);
    return;
  }
  if (Array.isArray(current) && Array.isArray(wanted)) {
    const known = Array.isArray(base) ? base : wanted;
    const index = current.findIndex((item) => sharesCommand(item, known[0]));
    if (wanted.length === 1 && known.length === 1 && index !== -1) {
      update(document, [...path, index], known[0], wanted[0]);
      return;
    }
    if (same(current.slice(0, known.length), known)) {
      const list = [...wanted, ...current.slice(known.length).filter((item) => !wanted.includes(item))];
      if (!same(current, list)) document.set(path, list);
      return;
    }
  }
  document.set(path, wanted);
}

/** Our handler within a group of hooks, if the user has put another beside it. */
function sharedHandler(document: Document, group: Path, value: unknown): Path | undefined {
  const handlers = document.get([...group, "hooks"]);
  if (!Array.isArray(handlers) || handlers.length < 2) return undefined;
  const index = handlers.findIndex((handler) => sharesCommand(handler, value));
  return index === -1 ? undefined : [...group, "hooks", index];
}

/** Also if the user has put something around the command, such as a variable. */
function sharesCommand(found: unknown, ours: unknown): boolean {
  return commandsIn(ours).some((command) => commandsIn(found).some((line) => line.includes(command)));
}

function commandsIn(value: unknown): string[] {
  if (isTable(value) && "command" in value) return [stringsIn([value.command, value.args]).join(" ")];
  return isContainer(value) ? Object.values(value).flatMap(commandsIn) : [];
}
