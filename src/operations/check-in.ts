import type { NoticeRef, Session } from "../board/board.ts";
import type { BoardEvent } from "../board/events.ts";
import type { InboxItem } from "../board/inbox.ts";
import { mayGetNewsUnannounced, newsFor } from "../board/news.ts";
import type { Post } from "../board/post.ts";
import { postNewsFor } from "../board/post-inbox.ts";
import type { Activity } from "../board/presence.ts";
import type { Situation } from "../board/situation.ts";
import type { HookCall } from "../hosts/host.ts";
import { lowerFlag, raiseFlags, recordFiring } from "../store/flags.ts";
import { hangBell, recordPresence } from "../store/presence-files.ts";
import { type Bridge, dispatch, launchingRun, record, situationOf } from "./bridge.ts";
import { briefingFor } from "./briefing.ts";
import { guardedMoments } from "./edit-guard.ts";
import { introductions } from "./introductions.ts";

export interface Items {
  posts: Post[];
  tasks: InboxItem[];
}

export interface News {
  shown: Items;
  total: number;
  /** For a session that is new to the project: its memory, and its constitution. */
  briefing?: string;
}

interface CheckIn {
  news?: News;
  /** The file that the host should watch from now on. */
  bell?: string;
}

const SPEAKING: readonly HookCall["moment"][] = ["start", "prompt", "tool", "stop", "wake"];

/**
 * What a host's hook does: it notes that the session is alive, finds what the session has not been told, and records
 * that it is about to be. `fitting` picks the items that there is room to print.
 */
export async function checkIn(bridge: Bridge, call: HookCall, fitting: (items: Items) => Items): Promise<CheckIn> {
  const { store, caller } = bridge;
  const session = caller.actor.session ?? call.session;
  raiseFlags(store.folder, [{ id: call.session }]);
  // Starting or prolonging a turn can loop, so it needs a sound board and a record of what was said.
  const movesTheModel = call.moment === "stop" || call.moment === "wake";
  // A run that was asked has one thing to do, and news at its stop would take the place of its answer.
  const isMuted = call.isMuted || launchingRun(bridge)?.job !== undefined;
  const maySpeak = !isMuted && SPEAKING.includes(call.moment) && !(movesTheModel && store.metDamage);

  const wasHere = !call.isContextNew && hasBeenHere(store.state.sessions.get(session)?.toldUpTo, situationOf(bridge));
  const briefing = maySpeak && !wasHere ? await briefingFor(bridge, call.isContextNew) : undefined;

  const decide = (situation: Situation): { events: BoardEvent[]; news?: News } => {
    const known = situation.board.sessions.get(session);
    if (call.moment === "end") return { events: known?.via === "launch" ? [] : [{ type: "session.ended", session }] };
    const cleared: BoardEvent[] = call.isContextNew && known?.toldUpTo ? [{ type: "session.cleared", session }] : [];
    if (!maySpeak) return { events: cleared };

    const toldUpTo = call.isContextNew ? undefined : known?.toldUpTo;
    const items = { posts: postNewsFor(toldUpTo, situation), tasks: newsFor(toldUpTo, situation) };
    const total = items.posts.length + items.tasks.length;
    const isNewHere = !hasBeenHere(toldUpTo, situation);
    // A briefing is no reason to start or prolong a turn, and waits for the next one.
    if (total === 0 && (!isNewHere || (briefing && movesTheModel))) return { events: cleared };
    const shown = fitting(items);
    const told: BoardEvent = { type: "session.told", session, project: situation.project };
    const printed = [
      ...shown.posts.map(({ id, seq }) => printing({ task: id, seq, to: situation.actor.name }, true)),
      ...items.tasks.flatMap((item, index) => attempts(item, index < shown.tasks.length, session)),
    ];
    const news = { shown, total, briefing: isNewHere ? briefing : undefined };
    return { events: [...cleared, told, ...printed], news: total > 0 || news.briefing ? news : undefined };
  };

  let { events, news } = decide(situationOf(bridge));
  if (events.length > 0 || introductions(bridge).length > 0) {
    // Unrecorded news would come again at every tool call.
    const unrecorded = { news: call.moment === "start" || call.moment === "prompt" ? news : undefined };
    ({ news } = await record(bridge, decide, "note").catch(() => unrecorded));
  }
  const wantsBell =
    (call.moment === "start" || call.isWatchLost) &&
    caller.host?.waker?.kind === "bell" &&
    caller.runLevel === undefined;
  const bell = wantsBell ? hangBell(store.folder, session) : undefined;
  recordPresence(store.folder, caller.actor, activityAfter(call, news !== undefined));
  recordFiring(store.folder, caller.host?.name ?? "", call.moment);
  return { news, bell };
}

/** What can wait until the hook has printed: the outbox, and sparing the next hooks their start. */
export async function checkOut(bridge: Bridge, call: HookCall): Promise<void> {
  const { store, caller } = bridge;
  await dispatch(bridge);
  const session = caller.actor.session ?? "";
  if (!caller.host || !isUpToDate(bridge)) return;
  const { seq } = store.position;
  const moments = guardedMoments(bridge);
  const guard = { moments, tools: caller.host.hook?.edits?.tools ?? [] };
  lowerFlag(store.folder, { session, host: caller.host.name, hostSession: call.session, cwd: call.cwd, guard });
  // A writer may have raised the flag between our read and now.
  const isStillSo = await store.refresh().then(
    () =>
      store.position.seq === seq ||
      (isUpToDate(bridge) && guardedMoments(bridge).every((moment) => moments.includes(moment))),
    () => false,
  );
  if (!isStillSo) raiseFlags(store.folder, [{ id: call.session }]);
}

function isUpToDate(bridge: Bridge): boolean {
  const situation = situationOf(bridge);
  const known = situation.board.sessions.get(situation.actor.session ?? "");
  // Writers raise the flags of the sessions that the board knows, by the names that it knows them under.
  if (known?.via !== "hook" || known.name !== situation.actor.name || introductions(bridge).length > 0) return false;
  if (!hasBeenHere(known.toldUpTo, situation) || postNewsFor(known.toldUpTo, situation).length > 0) return false;
  return newsFor(known.toldUpTo, situation).length === 0 && !mayGetNewsUnannounced(situation);
}

/** An item that was only counted needs no record, as the session's mark covers it, unless it was another session's. */
function attempts({ task, notices }: InboxItem, isShown: boolean, session: string): BoardEvent[] {
  return notices
    .filter((notice) => isShown || (notice.session ?? session) !== session)
    .map(({ seq, to }) => printing({ task: task.id, seq, to }, isShown));
}

function printing(notice: NoticeRef, isShown: boolean): BoardEvent {
  const detail = isShown ? undefined : "counted, not listed";
  return { type: "delivery.attempted", ...notice, channel: "hook", outcome: "plugin_delivered", detail };
}

function hasBeenHere(toldUpTo: Session["toldUpTo"], situation: Situation): boolean {
  return toldUpTo?.some(({ project }) => project === situation.project) ?? false;
}

function activityAfter({ moment, isContextNew }: HookCall, hasNews: boolean): Activity | undefined {
  switch (moment) {
    case "start":
      // A context can be compacted in the middle of a turn.
      return isContextNew ? undefined : "idle";
    case "prompt":
    case "tool":
      return "turn";
    case "before-tool":
      return "tool";
    case "stop":
      return hasNews ? "turn" : "idle";
    case "end":
      return "idle";
    // A session that was woken is busy only once its host says that a turn has begun.
    case "wake":
    case "other":
      return undefined;
  }
}
