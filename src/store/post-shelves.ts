import type { Board } from "../board/board.ts";
import type { BoardEvent } from "../board/events.ts";
import type { Post } from "../board/post.ts";
import type { Store } from "./store.ts";

const IDS_A_SHELF = 200;
const PREFIX = "posts-";

export function postShelf(id: string): string {
  return PREFIX + Math.floor(Number(id) / IDS_A_SHELF);
}

export async function findPost(store: Store<Board, BoardEvent>, id: string): Promise<Post | undefined> {
  return store.state.posts.get(id) ?? ((await store.shelf(postShelf(id))).get(id) as Post | undefined);
}

/** Every post above an id, from the board and the archive. A shelf is read only if the caller asks that far. */
export async function* postsNewestFirst(store: Store<Board, BoardEvent>, aboveId = 0): AsyncGenerator<Post> {
  const onBoard = [...store.state.posts.values()];
  const shelves = new Set([
    ...store.shelves.filter((name) => name.startsWith(PREFIX)),
    ...onBoard.map(({ id }) => postShelf(id)),
  ]);
  const numberOf = (shelf: string) => Number(shelf.slice(PREFIX.length));
  for (const shelf of [...shelves].sort((a, b) => numberOf(b) - numberOf(a))) {
    if ((numberOf(shelf) + 1) * IDS_A_SHELF <= aboveId) return;
    const posts = new Map((await store.shelf(shelf)) as Map<string, Post>);
    for (const post of onBoard) if (postShelf(post.id) === shelf) posts.set(post.id, post);
    yield* [...posts.values()].filter(({ id }) => Number(id) > aboveId).sort((a, b) => Number(b.id) - Number(a.id));
  }
}
