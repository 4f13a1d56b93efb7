import { commandOf, inShort, suggest } from "../../base/suggestion.ts";
import { count, quoted } from "../../base/text.ts";
import { waitingTime } from "../../base/time.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import { landedText } from "../../board/landing/wording.ts";
import type { Landed } from "../../board/model/landing.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { place } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import { spreadOf } from "../items/list-replies.ts";
import { needLine, stepFor } from "../needs/wording.ts";
import type { Cost } from "./costs.ts";
import { type Report, report } from "./report.ts";

type Closed = Report["canceled"][number];

export async function reportReply(
  context: Context,
  { limit, ...request }: { since?: string; all?: boolean; limit?: number },
): Promise<Reply<Report>> {
  const json = await report(context, request);
  const { since, landed, completed, failed, canceled, open, cost } = json;
  const project = request.all ? (context.chosenProject ?? null) : callerViewOf(context).project;
  const title = ({ id, subject, to, project: own }: Closed) =>
    `${id} ${quoted(subject, 80)}${to ? `, ${to}` : ""}${project === null ? place(own) : ""}`;
  const needs = json.needs.filter(({ kind, id }) => kind !== "failure" || !failed.some((task) => task.id === id));
  const away = (own: string | null) => (own !== null && own !== callerViewOf(context).project ? own : undefined);
  const stepOf = (need: Report["needs"][number]) => {
    const step = stepFor(need);
    return { ...step, options: { ...step.options, project: request.all ? away(need.project) : undefined } };
  };
  const sections: [string, string[]][] = [
    ["Landed", landed.map((task) => `${title(task)}: ${[...landingFacts(task), runFacts(task)].join("; ")}`)],
    [
      "Completed with no change to land",
      completed.map((task) => `${title(task)}: ${runFacts(task)}${task.result && `; ${quoted(task.result, 160)}`}`),
    ],
    ["Failed", failed.map((task) => `${title(task)}: ${runFacts(task)}; ${quoted(task.reason, 300)}`)],
    ["Needs you", needs.map((need) => `${needLine(need)} Run: ${inShort(commandOf(stepOf(need)))}`)],
  ];
  const longest = Math.max(...sections.map(([, lines]) => lines.length));
  const tally = `${landed.length} landed, ${failed.length} failed, ${needs.length} for you`;
  const spread = spreadOf({ counts: open, blocked: 0 });
  const [firstNeed, firstFailure] = [needs[0], failed[0]];
  return {
    parts: [
      `In the last ${waitingTime(Date.now() - Date.parse(since))}${place(project)}: ${tally}.`,
      ...sections.flatMap(([heading, lines]) =>
        lines.length > 0 ? [`${heading}:`, ...lines.slice(0, limit).map((line) => `  ${line}`)] : [],
      ),
      canceled.length > 0 ? `Canceled or undone: ${namedTasks(canceled.map(({ id }) => id))}.` : [],
      spread ? `Still open: ${spread}.` : [],
      cost.runs > 0 ? `In all: ${count(cost.runs, "run")}, ${costText(cost)}.` : [],
    ].flat(),
    more: limit !== undefined && longest > limit ? `There is more: repeat it with --limit ${longest}.` : undefined,
    next: firstNeed
      ? stepOf(firstNeed)
      : firstFailure && suggest("show", firstFailure.id, { project: away(firstFailure.project) }),
    json: () => json,
  };
}

function landingFacts({ size, check, mode, commit, branch }: Report["landed"][number]): string[] {
  const lines = size.added === null ? "" : `, +${size.added} -${size.removed}`;
  const where = landedText({ mode: mode as Landed["mode"], commit: commit ?? undefined, branch: branch ?? undefined });
  return [
    size.files === null ? "size unknown" : count(size.files, "file") + lines,
    check?.result === "passed"
      ? `${quoted(check.command, 80)} passed`
      : `unchecked${check ? `, after ${quoted(check.command, 80)} ${check.result.replaceAll("_", " ")}` : ""}`,
    // That is the usual way.
    ...(mode === "files" ? [] : [where]),
  ];
}

function runFacts({ cost, sharedRuns, deniedCalls }: Closed): string {
  const denied = deniedCalls > 0 ? `${count(deniedCalls, "call")} denied; ` : "";
  return denied + costText(cost) + (sharedRuns > 0 ? `, shared with other tasks` : "");
}

export function costText({ runs, costUsd, runsWithoutCost, tokens }: Cost): string {
  const amount = tokens === null ? "" : `${tokens.toLocaleString("en-US")} tokens`;
  const reported = amount && `, ${amount} reported`;
  if (costUsd === null || (costUsd === 0 && runsWithoutCost > 0)) return `cost unknown${reported}`;
  const dollars = `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 4 : 2)}`;
  if (runsWithoutCost > 0)
    return `at least ${dollars} (no cost is known for ${runsWithoutCost} of ${count(runs, "run")})${reported}`;
  return dollars + (amount && `, ${amount}`);
}
