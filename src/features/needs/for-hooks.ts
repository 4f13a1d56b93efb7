// What needs the person, as event hooks hear of it: one entry for each cause.

import { noting } from "../../base/faults.ts";
import { HUMAN } from "../../base/names.ts";
import { commandOf } from "../../base/suggestion.ts";
import { count, startOf } from "../../base/text.ts";
import { deadEndOf } from "../../board/inbox/dependencies.ts";
import type { Context } from "../../context/context.ts";
import { Receipts } from "../../context/receipts.ts";
import type { StandingNeed } from "../../delivery/event-hooks/needs.ts";
import { place } from "../../replies/cells.ts";
import type { Supervisor } from "../../runs/monitor.ts";
import { groupBy } from "../../transfer/foreign.ts";
import { type Need, needs } from "./needs.ts";
import { needsJson } from "./needs-json.ts";
import { needLine, stepFor } from "./wording.ts";

export async function standingNeeds(courier: Supervisor): Promise<StandingNeed[]> {
  const context: Context = {
    ...courier,
    warn: noting("looking for what needs the person"),
    caller: { actor: { name: HUMAN }, via: "cli", source: "default", within: [] },
    location: { folder: courier.paths.trusted },
    isEverywhere: true,
    isReadOnly: true,
    receipts: new Receipts(async () => {}),
  };
  const yours = (await needs(context)).filter(({ isYours }) => isYours);
  const standing: StandingNeed[] = [];
  for (const [cause, same] of groupBy(yours, (need) => JSON.stringify(causeOf(need)))) {
    const others = same.slice(1).map(({ item }) => item.id);
    for (const need of (await needsJson(same, context, 1)).needs) {
      const next = commandOf(stepFor(need));
      const more = others.length > 0 ? ` (and ${count(others.length, "more task")} like it)` : "";
      const message = `Needs you${place(need.project)}: ${needLine(need)}${more} Run: ${next}`;
      const told = { ...need, others, next };
      standing.push({ cause, at: need.at, by: need.by, message, need: told });
    }
  }
  return standing;
}

/** It has nothing that a comment or the clock would change, and all that tells one question or request from the next. */
function causeOf({ kind, item, text, at, waitingFor }: Need): unknown[] {
  if (!("status" in item)) return [kind, item.id, at];
  if (kind === "task") return [kind, item.id];
  if (item.landing?.hold && kind === "approval") return [kind, item.id, "landing", item.landing.round];
  if (kind !== "stalled") return [kind, item.id, at];
  // Forty tasks that are stuck for one reason are one piece of news.
  const hold = item.notices.find((notice) => notice.hold && notice.hold.reason !== "backoff")?.hold;
  if (hold) return [kind, waitingFor, hold.reason, hold.reason === "exhausted" ? item.id : hold.detail];
  const deadEnd = deadEndOf(item);
  if (deadEnd) return [kind, deadEnd.taskId, deadEnd.ended];
  return [kind, item.id, startOf(text).replace(/\d+[smhd]?( \d+[smh])?/g, "")];
}
