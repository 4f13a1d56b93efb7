import { parseSince } from "../../base/since.ts";
import { shorten, type Text } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import type { Task } from "../../board/model/task.ts";
import { type Context, noteRead } from "../../context/context.ts";
import type { Shape } from "../../results/named.ts";
import { openCounts, textOf } from "../items/read.ts";
import { needs } from "../needs/needs.ts";
import { needsJson } from "../needs/needs-json.ts";
import { costsOf } from "./costs.ts";
import { periodOf } from "./period.ts";

export type Report = Shape<"Report">;

const MAX_CHARACTERS = 4000;
const FAILURES = ["fail", "expire", "abandon"];

/** It marks nothing as seen, so it reads the same a second time. */
export async function report(here: Context, request: { since?: string; all?: boolean }): Promise<Report> {
  const wanted = request.since === undefined ? undefined : Math.max(0, parseSince(request.since));
  await noteRead(here);
  const context = { ...here, isEverywhere: here.isEverywhere || request.all };
  const { since, closed } = await periodOf(context, wanted);
  const costs = await costsOf(
    context,
    since,
    closed.map(({ task }) => task),
  );
  const yours = (await needs(context)).filter(({ isYours }) => isYours);
  const result: Report = {
    since: isoTime(since),
    ...{ landed: [], completed: [], failed: [], canceled: [] },
    needs: (await needsJson(yours, context)).needs,
    open: openCounts(context).counts,
    cost: costs.ofPeriod,
  };
  const words = async (text: Text = "") => shorten(await textOf(context, text), MAX_CHARACTERS);
  for (const { task, at } of closed) {
    const { id, subject, to, project, status, landing, thread } = task;
    const head = { id, subject, to, project, at, deniedCalls: task.deniedCalls ?? 0, ...costs.of(task) };
    if (status === "canceled") result.canceled.push(head);
    else if (status === "failed")
      result.failed.push({
        ...head,
        reason: await words(thread?.findLast(({ kind }) => FAILURES.includes(kind))?.body),
      });
    else if (!landing?.landed) result.completed.push({ ...head, result: await words(task.result) });
    else {
      const { mode, commit = null, branch = null } = landing.landed;
      result.landed.push({ ...head, mode, commit, branch, size: sizeOf(task), check: landing.check ?? null });
    }
  }
  return result;
}

/** An earlier release recorded only the files. */
function sizeOf({ landing, code }: Task): Report["landed"][number]["size"] {
  return landing?.size ?? { files: code?.handIn?.total || null, added: null, removed: null };
}
