import type { Board } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isRunId, type Run } from "../board/model/run.ts";
import type { ArchiveRecord } from "./journal/format.ts";
import type { Store } from "./store.ts";

/** A run is numbered by the commit that started it, and takes three or more. */
const COMMITS_A_SHARD = 500;
const PREFIX = "runs-";

type BoardStore = Store<Board, BoardEvent>;

export function runRecord(run: Run): ArchiveRecord {
  return { shelf: shardOf(run.id), key: run.id, value: run, mayWait: true };
}

/** A record of its own, since the run may be on the board or in the archive. */
export function keptRecord(id: string, isKept: boolean): ArchiveRecord {
  return { shelf: shardOf(id), key: `kept ${id}`, value: isKept };
}

export async function findRun(store: BoardStore, id: string): Promise<Run | undefined> {
  return store.state.runs.get(id) ?? ((await store.shard(shardOf(id))).get(id) as Run | undefined);
}

export async function isKept(store: BoardStore, id: string): Promise<boolean> {
  return (await store.shard(shardOf(id))).get(`kept ${id}`) === true;
}

/** From the board and the archive. A shard is read only if the caller asks that far. */
export async function* runsNewestFirst(store: BoardStore): AsyncGenerator<Run> {
  const active = [...store.state.runs.values()];
  const names = [...store.shards.filter((name) => name.startsWith(PREFIX)), ...active.map(({ id }) => shardOf(id))];
  for (const shard of [...new Set(names)].sort((a, b) => numberIn(b) - numberIn(a))) {
    const runs = new Map([...(await store.shard(shard))].filter(([key]) => isRunId(key)) as [string, Run][]);
    for (const run of active) if (shardOf(run.id) === shard && !runs.has(run.id)) runs.set(run.id, run);
    yield* newestFirst(runs);
  }
}

export function newestFirst(runs: ReadonlyMap<string, Run>): Run[] {
  return [...runs.values()].sort((a, b) => numberIn(b.id) - numberIn(a.id));
}

function shardOf(id: string): string {
  return PREFIX + Math.floor(numberIn(id) / COMMITS_A_SHARD);
}

function numberIn(name: string): number {
  return Number(name.slice(name.indexOf("-") + 1));
}
