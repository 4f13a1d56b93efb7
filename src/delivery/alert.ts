import { detailText } from "../base/attempt-detail.ts";
import { messageOf } from "../base/errors.ts";
import { HUMAN } from "../base/names.ts";
import { oneLine, shorten, startOf } from "../base/text.ts";
import { HOUR, isoTime } from "../base/time.ts";
import { entryFor, happening } from "../board/inbox/wording.ts";
import { tasksInPlay } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isPost } from "../board/model/post.ts";
import type { BoardView } from "../board/model/view.ts";
import { gistOf, labelOf } from "../board/posts/post-wording.ts";
import type { Notification } from "../platform/desktop.ts";
import type { Track } from "../runs/loop.ts";
import { openRequests } from "../runs/requests/files.ts";
import { requestGist } from "../runs/requests/wording.ts";
import type { Permit } from "../runs/rights/permit.ts";
import { thisProcess } from "../system/process-table.ts";
import type { Courier } from "./courier.ts";
import { notify } from "./notify.ts";
import { mayNotify, plan } from "./plan.ts";
import { type Item, itemsOf, refOf } from "./step.ts";

const MARKUP = /[<>&\\]/g;

/** Tells the person of all that is due, in one notification for each cause. */
export async function alert(courier: Courier, track: Track): Promise<void> {
  let groups = new Map<string, Item[]>();
  await courier.record((view) => {
    const items = plan(view, courier).flatMap((step) =>
      step.kind === "alert" && step.at <= view.now ? itemsOf(step) : [],
    );
    const known = causesAlreadyTold(view);
    const repeats: Item[] = [];
    groups = new Map();
    for (const item of items) {
      const cause = causeOf(item);
      if (!known.has(cause) && !groups.has(cause)) groups.set(cause, []);
      (groups.get(cause) ?? repeats).push(item);
    }
    return [
      ...attempts([...groups.values()].flat(), "dispatching"),
      ...attempts(repeats, "retry_wait", "not raised again: one with the same cause was, not long ago"),
    ];
  });
  for (const items of groups.values()) track(post(items, courier));
}

async function post(items: Item[], courier: Courier): Promise<void> {
  const all = items as [Item, ...Item[]];
  const raise = async () => notify(requestNotification(all[0], courier) ?? notificationFor(all), courier);
  const failure = await raise().then(() => undefined, messageOf);
  const events =
    failure === undefined ? attempts(items, "os_posted") : attempts(items, "failed", shorten(oneLine(failure), 200));
  if (courier.store.hasFolder()) await courier.record(() => events);
}

/** A launch spends the person's money out of their sight. A retry is news only if no try before it has started. */
export async function announceLaunch({ agent, level }: Permit, items: Item[], courier: Courier): Promise<void> {
  const [first, ...others] = items.filter((item) => item.notice.launches === 1 || !hasBeenLaunched(item));
  if (!first || !mayNotify(courier)) return;
  await notify(notificationFor([first, ...others], `${agent} was started headless, at the ${level} level`), courier);
}

function hasBeenLaunched({ about: { attempts = [] }, notice }: Item): boolean {
  return attempts.some(({ outcome, to, at }) => outcome === "launch_started" && to === notice.to && at >= notice.at);
}

function trouble({ about, notice }: Item): string {
  const { to, kind, hold } = notice;
  if (isPost(about)) {
    return to === HUMAN
      ? `from ${about.from}`
      : `from ${about.from}, not seen by ${to}: ${detailText(hold?.detail ?? "ask it to check its inbox")}`;
  }
  const entry = kind === "held" && !about.landing?.hold ? entryFor(about, kind, notice) : undefined;
  if (entry) return `held. ${startOf(entry.body).replace(/\.$/, "")}`;
  return to === HUMAN
    ? happening(about, kind, entryFor(about, kind, notice)?.by)
    : `not delivered to ${to}: ${detailText(hold?.detail ?? "its session has been busy for ten minutes")}`;
}

/** The subject goes into the title, where no notification daemon reads markup or escapes. */
function notificationFor([first, ...others]: [Item, ...Item[]], what = trouble(first)): Notification {
  const { about } = first;
  const [label, subject] = isPost(about) ? [labelOf(about), gistOf(about)] : [`Task ${about.id}`, about.subject];
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  const plain = shorten(oneLine(what), 240).replace(MARKUP, " ");
  return {
    title: `${label}: ${shorten(oneLine(subject), 200)}`,
    message: `${label}, ${plain}${more}. Run: agentbridge show ${about.id}`,
  };
}

/** A command reads differently without its `&` or `>`, so one that has any is only in the title. */
function requestNotification({ about: { id }, notice }: Item, { store, paths }: Courier): Notification | undefined {
  const request = notice.kind === "permission" && openRequests(store.state, paths).find(({ task }) => task === id);
  if (!request) return undefined;
  const title = `Task ${id}: ${request.agent} asks to ${requestGist(request)}`;
  const lead = title.search(MARKUP) === -1 ? title : `Task ${id}: ${request.agent} asks for a permission`;
  return { title, message: `${lead} (to answer, run: agentbridge show ${id})` };
}

function causeOf({ about, notice }: Item): string {
  if (notice.kind === "permission") return `permission ${about.id}`;
  if (isPost(about) && !notice.hold) return JSON.stringify([notice.to, about.kind]);
  const reason = notice.hold?.reason ?? "busy";
  if (reason === "task_budget") return JSON.stringify([reason, about.id]);
  return reason === "hourly_limit" || reason === "wake_limit" || reason === "daily_budget"
    ? reason
    : JSON.stringify([notice.to, reason, reason === "unavailable" && notice.hold?.detail]);
}

/** Forty tasks that are stuck for one reason are one piece of news. What is addressed to the person is always news. */
function causesAlreadyTold({ board, now }: BoardView): Set<string> {
  const [lastHour, today] = [isoTime(now - HOUR), isoTime(new Date(now).setHours(0, 0, 0, 0))];
  const causes = new Set<string>();
  for (const task of tasksInPlay(board, ({ notices }) => notices.some(({ alerted }) => alerted))) {
    const since = task.notices.some(({ hold }) => hold?.reason === "daily_budget") ? today : lastHour;
    const tries = task.attempts?.filter(({ channel, at }) => channel === "notification" && at > since) ?? [];
    const wasRaised = tries.some(
      ({ outcome }, index) => outcome === "dispatching" && tries[index + 1]?.outcome === "os_posted",
    );
    for (const notice of wasRaised ? task.notices : []) {
      if (notice.alerted && notice.to !== HUMAN) causes.add(causeOf({ about: task, notice }));
    }
  }
  return causes;
}

function attempts(
  items: Item[],
  outcome: "dispatching" | "retry_wait" | "os_posted" | "failed",
  detail?: string,
): BoardEvent[] {
  return items.map((item) => ({
    type: "delivery.attempted",
    ...refOf(item),
    channel: "notification",
    outcome,
    detail,
    courier: outcome === "dispatching" ? thisProcess() : undefined,
  }));
}
