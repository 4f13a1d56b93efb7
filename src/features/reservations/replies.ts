import { suggest } from "../../base/suggestion.ts";
import { count, firstFew, oneLine, quoted } from "../../base/text.ts";
import { duration, isoTime } from "../../base/time.ts";
import { endOf, type Reservation } from "../../board/model/reservations.ts";
import type { CallerView } from "../../board/model/view.ts";
import { quiet } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import { globJson, reservedJson, warning } from "./overlap-text.ts";
import type { Reserved } from "./reserve.ts";

const MAX_NAMED = 10;

export function reservedReply({ terms, overlaps }: Reserved, view: CallerView): Reply {
  const { globs, claim: task, minutes, isKeptAlive } = terms;
  const ends = [!isKeptAlive && `for ${count(minutes, "minute")}`, task && `while you hold task ${task}`];
  const reservation = { ...terms, since: isoTime(view.now) };
  return {
    parts: [`Reserved ${named(globs)} ${ends.filter(Boolean).join(", ")}.`, ...warning(overlaps, view)],
    more: task ? undefined : "When you have finished with them, run `agentbridge unreserve`.",
    next: overlaps.length > 0 ? suggest("reserve") : task ? suggest("done", task) : undefined,
    json: () => reservedJson([reservation], overlaps, view),
  };
}

export function unreservedReply(globs: string[]): Reply {
  return {
    parts: [globs.length > 0 ? `Gave up ${named(globs)}.` : "You had no reservations here."],
    next: suggest("reserve"),
    json: () => ({ unreserved: globs, total: globs.length }),
  };
}

export function reservationsReply(list: Reservation[], view: CallerView, limit?: number): Reply {
  const all = list.flatMap((one) => one.globs.map((glob) => ({ glob, one })));
  const shown = all.slice(0, limit);
  const hasOneTree = new Set(list.map(({ workTree }) => workTree)).size === 1;
  const fields = shown.map(({ glob, one }) => ({
    glob,
    holder: oneLine(one.holder.name),
    task: one.claim ?? "",
    ends: `${one.isKeptAlive ? "with the claim, or if silent " : ""}in ${duration(endOf(one, view) - view.now)}`,
    tree: hasOneTree ? [] : [oneLine(one.workTree)],
  }));
  const table = {
    header: ["PATH", "HOLDER", "TASK", "ENDS", ...(hasOneTree ? [] : ["WORK TREE"])],
    rows: fields.map(({ glob, holder, task, ends, tree }) => [oneLine(glob), holder, task, quiet(ends), ...tree]),
    plain: fields.map(({ glob, holder, task, ends, tree }) =>
      [`${[quoted(glob), ...tree].join(" in ")}: ${holder}`, task && `task ${task}`, `ends ${ends}`]
        .filter(Boolean)
        .join(", "),
    ),
  };
  const heading = hasOneTree ? [`${count(all.length, "reservation")} in ${oneLine(list[0]?.workTree ?? "")}.`] : [];
  return {
    parts: all.length > 0 ? [...heading, table] : ["No files are reserved."],
    more:
      shown.length < all.length ? `${all.length - shown.length} more: raise the limit to ${all.length}.` : undefined,
    next: suggest("board"),
    json: () => ({ reservations: shown.map(({ glob, one }) => globJson(glob, one, view)), total: all.length }),
  };
}

function named(globs: string[]): string {
  return firstFew(globs, MAX_NAMED, (glob) => quoted(glob, 200));
}
