import { MINUTE } from "../../base/time.ts";
import { type Session, tasksInPlay } from "../model/board.ts";
import { goneAt, sessionsOf } from "../model/presence.ts";
import { callsToAct, type Notice, type Task } from "../model/task.ts";
import type { NoticeOutline, Outline } from "../model/task-table.ts";
import { type CallerView, isVisible, ownRun, type Placed, wantsRun } from "../model/view.ts";
import { batchesFor, type InboxItem, inboxOf, involves, isKeptForAnother, mayConcern } from "./inbox.ts";
import { isInOtherCheckout } from "./windows.ts";

const CRASH_NOTICED_WITHIN = MINUTE;

/**
 * What a hook should tell a session now. A new or cleared context hears all that stands. After that it hears only what
 * has arrived since, so an idle board costs no tokens.
 */
export function newsFor(toldUpTo: Session["toldUpTo"], view: CallerView): InboxItem[] {
  const me = view.actor.session ?? "";
  const inPrompt = ownRun(view)?.items ?? [];

  const own = view.board.sessions.get(me);
  const wasKept = (task: Outline) => wantsRun(task) || (own?.hasHostsName === true && isInOtherCheckout(own, task));

  const isNews = (task: Task, notice: Notice): boolean => {
    if (inPrompt.some((item) => item.task === task.id && item.seq === notice.seq)) return false;
    if (notice.kind === "task" && task.fromSession === me && notice.entry === undefined) return false;
    const wasToldHere = notice.told?.includes(me) ?? false;
    // Results and the like go no further once one session has had them.
    if (!callsToAct(notice.kind) && notice.told && !wasToldHere) return false;
    if (!toldUpTo) return true;
    if (notice.kind === "task" && notice.entry !== undefined && !notice.hold && isOwnRelease(task, notice, view))
      return false;
    // A reply that was kept for a session that has since ended can be older than this one's last check.
    if (notice.session !== undefined && notice.session !== me) return !wasToldHere;
    // So can a task that was kept for a run which then could not start.
    if (notice.hold?.reason === "unavailable" && wasKept(task)) return !wasToldHere;
    return !covers(toldUpTo, task, notice);
  };

  // Nearly every call comes after a few new notices or none, and need not weigh the whole board.
  const mark = toldUpTo?.find(({ project }) => project === view.project)?.seq ?? 0;
  const { name } = view.actor;
  const mayBeLeftOver = (notice: NoticeOutline) =>
    (notice.session ?? me) !== me &&
    (!notice.told || (callsToAct(notice.kind) && !notice.told.includes(me))) &&
    !isKeptForAnother(notice, view);
  const mayBeNew = (task: Outline) =>
    task.notices.some(
      (one) => (one.to ?? name) === name && (one.seq > mark || mayBeLeftOver(one) || (one.hold && wasKept(task))),
    );
  const tasks = tasksInPlay(
    view.board,
    (task) => (!toldUpTo || mayBeNew(task)) && involves(task, name),
    (summary) => mayConcern(summary, view),
  );
  return inboxOf(view, tasks).filter(({ task, notices }) =>
    notices.length === 0 ? !toldUpTo : notices.some((notice) => isNews(task, notice)),
  );
}

/** Whether the session's hook has told it of this, if only in a count. */
export function hasHeard({ id, toldUpTo = [] }: Session, item: Placed, notice: Notice): boolean {
  if (notice.told?.includes(id)) return true;
  return (notice.session ?? id) === id && covers(toldUpTo, item, notice);
}

export function covers(toldUpTo: NonNullable<Session["toldUpTo"]>, item: Placed, raised: { seq: number }): boolean {
  return toldUpTo.some(
    ({ project, seq }) =>
      seq >= raised.seq &&
      (project === null || item.project === null || project === item.project || project === item.sentFrom),
  );
}

/**
 * A reply that is kept for another session becomes news here if that one falls silent or crashes, which no commit
 * announces. This is when to look for that, if there is such a reply.
 */
export function nextLookForNews(view: CallerView): number | undefined {
  const { name, session: me } = view.actor;
  const mayPassOn = (notice: NoticeOutline) => notice.to === name && !notice.told && isKeptForAnother(notice, view);
  const tasks = [...batchesFor(view).map(({ task }) => task), ...view.board.unread.values()];
  if (!tasks.some((task) => task.notices.some(mayPassOn) && isVisible(task, view))) return undefined;
  const others = sessionsOf(name, view).filter(({ id }) => id !== me);
  const silences = others.map((session) => goneAt(session, view)).filter((at) => at > view.now);
  return Math.min(view.now + CRASH_NOTICED_WITHIN, ...silences);
}

function isOwnRelease(task: Task, notice: Notice, { actor }: CallerView): boolean {
  const entry = task.thread?.[notice.entry ?? -1];
  return entry?.kind === "release" && entry.by === actor.name;
}
