// Cuts an import into commits. Showing a long text reads its whole line, so the lines are short.
import { BridgeError, isBridgeError } from "../../base/errors.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isOpen } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { type BoardStore, findTask } from "../../store/board-store.ts";
import { newestFirst } from "../../store/journal/history.ts";
import { collectGarbage } from "../../system/garbage.ts";
import { postEvent, type Translation, taskEvent } from "./import-items.ts";
import type { Standing } from "./import-present.ts";

const LINE_BYTES = 32 * 1024;
/** These lines share a sync and a `board.json`. They are all that the import has in memory, and others have to replay. */
const LINES_A_BATCH = 128;

/** The events of the new tasks and posts from one place on, and the place after them. */
export async function lineFrom(start: number, translation: Translation, store: BoardStore) {
  const { data, numbering } = translation;
  const { storingOrder: tasks, posts } = numbering;
  const events: BoardEvent[] = [];
  const inLine = new Set<string>();
  const asNow = async ({ id, status: was }: Standing): Promise<Standing> => {
    // Somebody may have finished it since an earlier line, and it may even have been archived.
    const mayHaveMoved = isOpen({ status: was }) && !inLine.has(id);
    const status = store.state.tasks.statusOf(id) ?? (mayHaveMoved ? (await findTask(store, id))?.status : was);
    return { id, status: status ?? was };
  };
  let end = start;
  for (let bytes = 0; bytes < LINE_BYTES; end++) {
    const [task, post] = [tasks[end], posts[end - tasks.length]];
    if (task) {
      inLine.add(numbering.idFor(task.id) as string);
      events.push(await taskEvent(task, translation, asNow));
      bytes += data.wholeTasks.sizeOf(task.slot);
    } else if (post) {
      events.push(postEvent(post, translation));
      bytes += data.wholePosts.sizeOf(post.slot);
    } else break;
  }
  return { events, end };
}

/** Two imports that took turns could each add what the other has yet to. */
export async function hasImportAfter(seq: number, { journal, position }: BoardStore): Promise<boolean> {
  if (position.seq <= seq) return false;
  for await (const commit of newestFirst(journal, position, () => {})) {
    if (commit.seq <= seq) break;
    if (commit.events.some(({ type }) => type.endsWith(".imported"))) return true;
  }
  return false;
}

/** Stores all that comes after the first commit, which has that `seq` and ends at that place. */
export async function storeRest(context: Context, translation: Translation, first: { seq: number; end: number }) {
  const { store, caller } = context;
  const total = translation.numbering.tasks.length + translation.numbering.posts.length;
  let stored = first;
  const decide = async () => {
    if (await hasImportAfter(stored.seq, store))
      throw new BridgeError("CONFLICT", "Another import has begun.", "Wait for it to end, then repeat the command.");
    return { actor: caller.actor, seq: store.position.seq + 1, ...(await lineFrom(stored.end, translation, store)) };
  };
  try {
    while (stored.end < total) {
      let lines = 0;
      await store.commit(decide, ({ seq, end }) => {
        stored = { seq, end };
        return end < total && ++lines < LINES_A_BATCH;
      });
      if (lines < LINES_A_BATCH) break;
      await store.unload();
      collectGarbage();
    }
  } catch (error) {
    if (!isBridgeError(error)) throw error;
    const cause = error.message.replace(" Nothing was stored.", "");
    throw new BridgeError(
      error.code,
      `${cause} The import has stopped after ${stored.end} of its ${total} tasks and posts.`,
      `${error.next} Repeating the import adds only the rest.`,
    );
  }
}
