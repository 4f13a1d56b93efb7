import { noting } from "../../base/faults.ts";
import type { InboxItem } from "../../board/inbox/inbox.ts";
import { newsFor, nextLookForNews } from "../../board/inbox/news.ts";
import { isWorthATurn } from "../../board/inbox/windows.ts";
import type { Board, NoticeRef, Session } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import type { Post } from "../../board/model/post.ts";
import type { Activity } from "../../board/model/presence.ts";
import type { CallerView } from "../../board/model/view.ts";
import { advisorNews } from "../../board/posts/advisor.ts";
import { asShown, postNewsFor } from "../../board/posts/post-inbox.ts";
import { briefingFor } from "../../context/briefing.ts";
import { type Context, callerViewOf, dispatch, launchingRun, record } from "../../context/context.ts";
import { introductions } from "../../context/introductions.ts";
import type { HookCall } from "../../hosts/common/host.ts";
import { lowerFlag, raiseFlags, recordFiring } from "../../store/sessions/flags.ts";
import { hangBell, recordPresence, recordQuestion } from "../../store/sessions/presence-files.ts";
import { Telling } from "../../store/sessions/telling.ts";
import { rememberTranscript } from "../../store/sessions/transcripts.ts";
import { guardedMoments } from "../reservations/edit-guard.ts";

export interface Items {
  posts: Post[];
  tasks: InboxItem[];
}

export interface News {
  shown: Items;
  total: number;
  /** For a session that is new to the project: its memory, and its constitution. */
  briefing?: string;
  /** Our own sentence on whether to write checkpoints. */
  advisor?: string;
  /** A window is in the middle of what its user has asked for. */
  isBusy: boolean;
}

/** A hook's side of checking in. */
export interface Speaker {
  /** Picks the items that there is room to print. */
  fitting(items: Items): Items;
  /** Called once. `bell` is the file that the host should watch from now on. Resolves to whether the news was written. */
  say(words: { news?: News; bell?: string }): Promise<boolean>;
}

const SPEAKING: readonly HookCall["moment"][] = ["start", "prompt", "tool", "stop", "wake"];

/** What a host's hook does: it tells the session what it has not been told, records that, and notes that it is alive. */
export async function checkIn(context: Context, call: HookCall, speaker: Speaker): Promise<void> {
  const { store, caller } = context;
  if (caller.isBystander) {
    // Its edits are checked like any others.
    await speaker.say({});
    return recordFiring(store.folder, caller.host?.name ?? "", call.moment);
  }
  const session = caller.actor.session ?? call.session;
  if (call.isSubagent) return showLife(context, call, speaker);
  raiseFlags(store.folder, [{ id: call.session }]);
  const telling = new Telling(store.folder, session);
  const { news, events, isSettled } = await prepare(context, call, speaker, telling);

  const note = async (more: BoardEvent[] = []) => {
    const decide = ({ board }: CallerView) => ({ events: [...changesTo(session, board, call), ...more] });
    if (decide(callerViewOf(context)).events.length === 0 && introductions(context).length === 0) return;
    await record(context, decide, "note").catch(noting("checking a session in"));
  };
  // News is followed by a commit that takes all this along. But the bell needs the data folder, which the first makes.
  if (!news) await note(events);
  else if (store.position.seq === 0) await note();
  const wantsBell =
    (call.moment === "start" || call.isWatchLost) &&
    caller.host?.waker?.kind === "bell" &&
    caller.runLevel === undefined;
  const isWritten = await speaker.say({ news, bell: wantsBell ? hangBell(store.folder, session) : undefined });
  const isTold = news !== undefined && isWritten;
  if (isTold) {
    context.receipts.hold([...changesTo(session, store.state, call), ...events]);
    telling.noteOutcome(await context.receipts.record("text"));
  } else if (news) await note();

  recordPresence(store.folder, caller.actor, activityAfter(call, isTold));
  if (call.hasAsked && !isTold) recordQuestion(store.folder, session);
  recordFiring(store.folder, caller.host?.name ?? "", call.moment);
  if (call.transcript && caller.host?.hook?.transcript)
    rememberTranscript(store.folder, session, call.transcript, call.moment === "start");
  await dispatch(context);
  // As late as can be, since a host drops what a hook has printed if it has to kill that hook. What an earlier
  // hook has left undone stays marked until it is done.
  if (isSettled || isTold || !telling.wasCutShort) telling.end();
  if (!telling.isUnderWay) await spareNextHooks(context, call);
}

/** A subagent is told nothing, and leaves its session as busy or idle as it was, in the project that it was in. */
async function showLife(context: Context, call: HookCall, speaker: Speaker): Promise<void> {
  const { store, caller } = context;
  await speaker.say({});
  recordPresence(store.folder, caller.actor);
  recordFiring(store.folder, caller.host?.name ?? "", call.moment);
  await dispatch(context);
  if (!new Telling(store.folder, caller.actor.session ?? call.session).isUnderWay) await spareNextHooks(context, call);
}

/** What the call says of its session, whether or not there is news. */
function changesTo(session: string, board: Board, call: HookCall): BoardEvent[] {
  const known = board.sessions.get(session);
  if (call.moment === "end") return known?.via === "launch" ? [] : [{ type: "session.ended", session }];
  return call.isContextNew && known?.toldUpTo ? [{ type: "session.cleared", session }] : [];
}

interface Prepared {
  news?: News;
  /** What to record once the news has been written, or at once if there is none. */
  events: BoardEvent[];
  /** Nothing is left to tell. */
  isSettled?: boolean;
}

async function prepare(context: Context, call: HookCall, speaker: Speaker, telling: Telling): Promise<Prepared> {
  const { store } = context;
  const nothing = { events: [] };
  // A run that was asked has one thing to do, and news at its stop would take the place of its answer.
  const isMuted = call.isMuted || (isAsked(context) && call.moment !== "tool");
  if (isMuted || !SPEAKING.includes(call.moment) || (movesTheModel(call) && store.metDamage)) return nothing;

  const first = await findNews(context, call, speaker, call.isContextNew);
  if (!first.news && !telling.isUnderWay) return first;
  const { seq } = store.position;
  const right = await telling.begin();
  // Unrecorded news would come again at every tool call.
  if (right === "busy" || (right === "unrecordable" && call.moment !== "start" && call.moment !== "prompt"))
    return nothing;
  // Another hook may have told it since we read the board.
  await store.refresh();
  if (store.position.seq === seq && !store.isShared && !telling.wasCutShort) return first;
  return findNews(context, call, speaker, call.isContextNew || telling.wasCutShort);
}

function isAsked(context: Context): boolean {
  return launchingRun(context)?.job !== undefined;
}

/** All that an asked run hears: that its edits conflict with another task's. */
function warningsFor(toldUpTo: Session["toldUpTo"], view: CallerView): Items {
  const isOwn = ({ task, notices }: InboxItem) =>
    task.runId === view.actor.session && notices.some(({ kind }) => kind === "overlap");
  return { posts: [], tasks: newsFor(toldUpTo, view).filter(isOwn) };
}

/** Starting or prolonging a turn can loop, so it needs a sound board and a record of what was said. */
function movesTheModel({ moment }: HookCall): boolean {
  return moment === "stop" || moment === "wake";
}

async function findNews(context: Context, call: HookCall, speaker: Speaker, isFromStart: boolean): Promise<Prepared> {
  const view = callerViewOf(context);
  const { actor, board, project } = view;
  const session = actor.session ?? call.session;
  const known = board.sessions.get(session);
  const toldUpTo = isFromStart || known?.name !== actor.name ? undefined : known.toldUpTo;
  const told: BoardEvent = { type: "session.told", session, project, upTo: context.store.position.seq };
  const items = isAsked(context)
    ? warningsFor(toldUpTo, view)
    : { posts: postNewsFor(toldUpTo, view), tasks: newsFor(toldUpTo, view) };
  const total = items.posts.length + items.tasks.length;
  if (isAsked(context) && total === 0) return { events: [] };
  const isNewHere = !hasBeenHere(toldUpTo, view);
  const briefing = isNewHere && !isAsked(context) ? await briefingFor(context, call.isContextNew) : undefined;
  // This is no reason for a hook to break its silence. A run has it in its prompt.
  const isSpeaking = (isNewHere || total > 0) && context.caller.runLevel === undefined;
  const advisor = isSpeaking ? advisorNews(view, call.isContextNew) : undefined;
  if (total === 0 && !briefing && !advisor) return { events: isNewHere ? [told] : [], isSettled: true };
  // What is no reason to start or prolong a turn, such as a briefing, waits for the next one.
  if (movesTheModel(call) && !callsForTurn(items, session, call, view)) return { events: [] };

  const shown = speaker.fitting(items);
  const printed = [
    ...shown.posts.map((post) => printing(asShown(post, actor.name), true)),
    ...items.tasks.flatMap((item, index) => attempts(item, index < shown.tasks.length, session)),
  ];
  const isBusy = !movesTheModel(call) && call.moment !== "start" && context.caller.runLevel === undefined;
  return {
    news: { shown, total, briefing, advisor: advisor?.text, isBusy },
    events: [told, ...(advisor ? [advisor.event] : []), ...printed],
  };
}

function callsForTurn({ posts, tasks }: Items, id: string, call: HookCall, { presence }: CallerView): boolean {
  const window = {
    id,
    hasAsked: call.moment === "stop" ? call.hasAsked === true : presence.ofSession({ id }).hasAsked,
  };
  const isWorthIt = ({ notices }: InboxItem) =>
    notices.length === 0 ? !window.hasAsked : notices.some((notice) => isWorthATurn(notice, window));
  return posts.length > 0 || tasks.some(isWorthIt);
}

/** Lets the gate end this session's hooks before Node starts, until there is news again. */
async function spareNextHooks(context: Context, call: HookCall): Promise<void> {
  const { store, caller } = context;
  const session = caller.actor.session ?? "";
  if (!caller.host || !isUpToDate(context)) return;
  const { seq } = store.position;
  const moments = guardedMoments(context);
  const guard = { moments, tools: caller.host.hook?.edits?.tools ?? [] };
  const until = nextLookForNews(callerViewOf(context));
  lowerFlag(store.folder, { session, host: caller.host.name, hostSession: call.session, cwd: call.cwd, guard, until });
  // A writer may have raised the flag between our read and now.
  const isStillSo = await store
    .refresh()
    .then(
      () =>
        store.position.seq === seq ||
        (isUpToDate(context) &&
          (until !== undefined || nextLookForNews(callerViewOf(context)) === undefined) &&
          guardedMoments(context).every((moment) => moments.includes(moment))),
      noting("reading the board again after a hook"),
    );
  if (!isStillSo) raiseFlags(store.folder, [{ id: call.session }]);
}

function isUpToDate(context: Context): boolean {
  const view = callerViewOf(context);
  const known = view.board.sessions.get(view.actor.session ?? "");
  // Writers raise the flags of the sessions that the board knows, by the names that it knows them under.
  if (known?.via !== "hook" || known.name !== view.actor.name || introductions(context).length > 0) return false;
  if (!hasBeenHere(known.toldUpTo, view) || postNewsFor(known.toldUpTo, view).length > 0) return false;
  return newsFor(known.toldUpTo, view).length === 0;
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

function hasBeenHere(toldUpTo: Session["toldUpTo"], view: CallerView): boolean {
  return toldUpTo?.some(({ project }) => project === view.project) ?? false;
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
