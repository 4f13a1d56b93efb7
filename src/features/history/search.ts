import { checkName } from "../../base/input.ts";
import { parseSince } from "../../base/since.ts";
import type { LongText } from "../../base/text.ts";
import { parseManifest } from "../../board/model/code.ts";
import { type Carrier, isMemory, isPost } from "../../board/model/post.ts";
import type { Status } from "../../board/model/task.ts";
import type { SearchKind } from "../../board/posts/search-kinds.ts";
import { eachLabel, eachText, Finding, labelsIn, lastChanged, MANIFEST, patternsOf } from "../../board/tasks/search.ts";
import { type Context, noteRead, scopeOf } from "../../context/context.ts";
import type { BoardStore } from "../../store/board-store.ts";
import { readTexts } from "../../store/long-texts.ts";

export interface SearchRequest {
  query: string;
  /** The words must stand together, in this order. */
  phrase?: boolean;
  /** Every project's, not only this one's. */
  all?: boolean;
  kind?: SearchKind;
  status?: Status;
  from?: string;
  to?: string;
  since?: string;
}

/**
 * The items that have all the words: any whose id is among them, then the last changed. It reads the board and the
 * archive rather than the journal, so it sees just what `show` would, however an item got there.
 */
export async function search(context: Context, request: SearchRequest): Promise<Finding[]> {
  const patterns = patternsOf(request.query, request.phrase === true);
  const labels = labelsIn(request.query);
  const isWanted = filterOf(request, context);
  await noteRead(context);

  const findings: Finding[] = [];
  const unread: { finding: Finding; field: string; text: LongText }[] = [];
  for await (const items of everyItem(context.store, request)) {
    for (const item of items) {
      if (!isWanted(item)) continue;
      const finding = new Finding(item, patterns);
      const before = unread.length;
      eachText(item, (field, text) => {
        if (!text || finding.isSettled) return;
        if (typeof text === "string") look(finding, field, text);
        else unread.push({ finding, field, text });
      });
      eachLabel(item, labels, (field, text) => finding.look(field, text));
      if (finding.isMatch) unread.length = before;
      if (finding.isMatch || unread.length > before) findings.push(finding);
    }
  }
  readTexts(context.store, unread, ({ finding, field }, whole) => look(finding, field, whole));

  const isNamed = ({ item }: Finding) => Number(labels.ids.has(item.id));
  return findings.filter(({ isMatch }) => isMatch).sort((a, b) => isNamed(b) - isNamed(a) || newestFirst(a, b));
}

/** Times are stored in one form, so they sort as text. */
function newestFirst({ item: a }: Finding, { item: b }: Finding): number {
  const [one, other] = [lastChanged(a), lastChanged(b)];
  return one === other ? Number(b.id) - Number(a.id) : one < other ? 1 : -1;
}

function look(finding: Finding, field: string, text: string): void {
  if (field !== MANIFEST) finding.look(field, text);
  else for (const [path] of parseManifest(text) ?? []) finding.look(field, path);
}

function filterOf({ all, kind, status, ...request }: SearchRequest, context: Context): (item: Carrier) => boolean {
  const isInScope = scopeOf(context, all);
  const [from, to] = [request.from, request.to].map((name) => (name === undefined ? undefined : checkName(name)));
  const since = request.since === undefined ? undefined : parseSince(request.since);
  const isOfKind = (item: Carrier) =>
    isPost(item) ? item.kind === kind || (kind === "memory" && isMemory(item)) : kind === "task";
  return (item) =>
    isInScope(item) &&
    (kind === undefined || isOfKind(item)) &&
    (status === undefined || (!isPost(item) && item.status === status)) &&
    (from === undefined || item.from === from) &&
    (to === undefined || item.to === to) &&
    (since === undefined || Date.parse(lastChanged(item)) >= since);
}

/** A file of the archive at a time, so that only what matches stays in memory. */
async function* everyItem(store: BoardStore, { kind, status }: SearchRequest): AsyncGenerator<Carrier[]> {
  const onBoard = [...store.state.tasks.values(), ...store.state.unread.values(), ...store.state.posts.values()];
  // A task that was reopened is still in the archive as it was.
  const current = new Map(onBoard.toReversed().map((item) => [item.id, item]));
  yield [...current.values()];
  const prefixes = [
    ...(kind === undefined || kind === "task" ? ["tasks-"] : []),
    ...(kind !== "task" && status === undefined ? ["posts-"] : []),
  ];
  for (const shard of store.shards.filter((name) => prefixes.some((prefix) => name.startsWith(prefix)))) {
    yield ([...(await store.shard(shard)).values()] as Carrier[]).filter(({ id }) => !current.has(id));
  }
}
