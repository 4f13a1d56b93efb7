import type { Board } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Post } from "../board/model/post.ts";
import type { Store } from "./store.ts";

const IDS_A_SHARD = 200;
const PREFIX = "posts-";

export function postShard(id: string): string {
  return PREFIX + Math.floor(Number(id) / IDS_A_SHARD);
}

export async function findPost(store: Store<Board, BoardEvent>, id: string): Promise<Post | undefined> {
  return store.state.posts.get(id) ?? ((await store.shard(postShard(id))).get(id) as Post | undefined);
}

/** Every post above an id, from the board and the archive. A shard is read only if the caller asks that far. */
export async function* postsNewestFirst(store: Store<Board, BoardEvent>, aboveId = 0): AsyncGenerator<Post> {
  const onBoard = [...store.state.posts.values()];
  const shards = new Set([
    ...store.shards.filter((name) => name.startsWith(PREFIX)),
    ...onBoard.map(({ id }) => postShard(id)),
  ]);
  const numberOf = (shard: string) => Number(shard.slice(PREFIX.length));
  for (const shard of [...shards].sort((a, b) => numberOf(b) - numberOf(a))) {
    if ((numberOf(shard) + 1) * IDS_A_SHARD <= aboveId) return;
    const posts = new Map((await store.shard(shard)) as Map<string, Post>);
    for (const post of onBoard) if (postShard(post.id) === shard) posts.set(post.id, post);
    yield* [...posts.values()].filter(({ id }) => Number(id) > aboveId).sort((a, b) => Number(b.id) - Number(a.id));
  }
}
