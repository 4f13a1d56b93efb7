import type { BoardEvent } from "../board/events.ts";
import type { InboxItem } from "../board/inbox.ts";
import { newsFor } from "../board/news.ts";
import type { Situation } from "../board/situation.ts";
import type { HookCall } from "../hosts/host.ts";
import { recordPresence } from "../store/presence-files.ts";
import { act, type Bridge, dispatch, situationOf } from "./bridge.ts";
import { introductions } from "./introductions.ts";

export interface News {
  shown: InboxItem[];
  total: number;
}

/**
 * What a host's hook does: it notes that the session is alive, finds what the session has not been told, and records
 * that it is about to be. `fitting` says how many of the items there is room to print.
 */
export async function checkIn(
  bridge: Bridge,
  call: HookCall,
  fitting: (items: InboxItem[]) => number,
): Promise<News | undefined> {
  const { store, caller } = bridge;
  const session = caller.actor.session ?? call.session;
  // Holding a turn back on the word of a damaged board could be wrong in ways we cannot see.
  const maySpeak =
    !call.isMuted &&
    ["start", "prompt", "tool", "stop"].includes(call.moment) &&
    !(call.moment === "stop" && store.metDamage);

  const decide = (situation: Situation): { events: BoardEvent[]; news?: News } => {
    const known = situation.board.sessions.get(session);
    if (call.moment === "end") return { events: known?.via === "launch" ? [] : [{ type: "session.ended", session }] };
    const cleared: BoardEvent[] = call.isContextNew && known?.toldUpTo ? [{ type: "session.cleared", session }] : [];
    if (!maySpeak) return { events: cleared };

    const toldUpTo = call.isContextNew ? undefined : known?.toldUpTo;
    const items = newsFor(toldUpTo, situation);
    if (items.length === 0 && toldUpTo) return { events: [] };
    const shown = items.slice(0, fitting(items));
    const told: BoardEvent = { type: "session.told", session, project: situation.project };
    const printed = items.flatMap((item, index) => attempts(item, index < shown.length, session));
    return {
      events: [...cleared, told, ...printed],
      news: items.length > 0 ? { shown, total: items.length } : undefined,
    };
  };

  let { events, news } = decide(situationOf(bridge));
  if (events.length > 0 || introductions(bridge).length > 0) {
    // Unrecorded news would come again at every tool call, and at a stop it could loop.
    const unrecorded = { news: call.moment === "start" || call.moment === "prompt" ? news : undefined };
    ({ news } = await act(bridge, decide).catch(() => unrecorded));
  }
  recordPresence(store.folder, caller.actor, isBusyAfter(call, news !== undefined));
  await dispatch(bridge);
  return news;
}

/** An item that was only counted needs no record, as the session's mark covers it, unless it was another session's. */
function attempts({ task, notices }: InboxItem, isShown: boolean, session: string): BoardEvent[] {
  return notices
    .filter((notice) => isShown || (notice.session ?? session) !== session)
    .map(({ seq, to }) => ({
      type: "delivery.attempted",
      task: task.id,
      seq,
      to,
      channel: "hook",
      outcome: "plugin_delivered",
      detail: isShown ? undefined : "counted, not listed",
    }));
}

function isBusyAfter({ moment, isContextNew }: HookCall, hasNews: boolean): boolean | undefined {
  if (moment === "stop") return hasNews;
  // A context can be compacted in the middle of a turn.
  if (moment === "other" || (moment === "start" && isContextNew)) return undefined;
  return moment === "prompt" || moment === "tool";
}
