import { suggest } from "../../base/suggestion.ts";
import { count, oneLine, quoted } from "../../base/text.ts";
import { duration, isoTime, LOST_AFTER } from "../../base/time.ts";
import { levelOf, percentOf, type Thresholds } from "../../board/model/meters.ts";
import { type Run, tasksOfRun } from "../../board/model/run.ts";
import { costText, tokensOf } from "../../board/model/usage.ts";
import { age, quiet } from "../../replies/cells.ts";
import { contextJson, pressureCell, pressureText } from "../../replies/pressure.ts";
import type { Cell, Reply, Table } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { Purged } from "./artifacts.ts";
import { runSummaryJson, usageJson } from "./run-json.ts";
import { elapsed, headline, runStatusCell } from "./run-replies.ts";
import type { LiveRun, MeasuredSession, SeenRun } from "./runs.ts";
import type { Figures, Stats } from "./stats.ts";

const MAX_SESSIONS = 10;

function subjectOf(run: Run): string {
  return run.job ? quoted(run.job.subject) : `woken for task ${tasksOfRun(run).join(", ")}`;
}

function timeText(ms: number | null): string {
  return ms === null ? "-" : elapsed(ms);
}

export function runsReply({ runs, hasMore }: { runs: SeenRun[]; hasMore: boolean }): Reply<Shape<"Runs">> {
  const table: Table = {
    header: ["RUN", "AGENT", "STATUS", "AGO", "TOOK", "WHAT"],
    rows: runs.map((run) => [
      ...[run.id, run.agent, runStatusCell(run), quiet(age(run.createdAt ?? ""))],
      ...[timeText(runSummaryJson(run).workedMs), subjectOf(run)],
    ]),
    plain: runs.map((run) => `${headline(run)} ${subjectOf(run)}`),
  };
  return {
    parts: [runs.length > 0 ? table : "No runs."],
    more: hasMore ? `There are older ones: raise --limit above ${runs.length}.` : undefined,
    next: runs[0] ? suggest("runs show", runs[0].id) : suggest("providers"),
    json: () => ({ runs: runs.map(runSummaryJson), total: runs.length, more: hasMore }),
  };
}

export function psReply(live: LiveRun[], sessions: MeasuredSession[], thresholds: Thresholds): Reply {
  const now = Date.now();
  const signOf = ({ run, heartbeatAt, outputAt, isHeldBack }: LiveRun): string => {
    if (isHeldBack) return "waits for other tasks";
    if (run.unattended) return "waits for a courier";
    if (now - heartbeatAt > LOST_AFTER) return `no heartbeat for ${duration(now - heartbeatAt)}`;
    if (run.canceled) return "being canceled";
    if (run.hold) return run.hold.reason === "paused" ? "paused" : "waits for the day's budget";
    if (run.queued && run.job?.quotaWaitSeconds) return "waits for quota";
    return outputAt ? `output ${duration(now - outputAt)} ago` : "no output yet";
  };
  const under = ({ parent }: Run) => (parent ? ` under ${parent}` : "");
  const table: Table = {
    header: ["RUN", "AGENT", "STATUS", "AGE", "PROJECT", "CONTEXT", "LAST SIGN", "WHAT"],
    rows: live.map((one): Cell[] => {
      const { run } = one;
      return [
        run.id + under(run),
        run.agent,
        runStatusCell(run),
        age(run.createdAt ?? ""),
        run.project,
        pressureCell(run.context, thresholds),
        quiet(signOf(one)),
        subjectOf(run),
      ];
    }),
    plain: live.map(
      (one) =>
        `${headline(one.run)} ${subjectOf(one.run)}${under(one.run)}, ${signOf(one)}${one.run.context ? `, context ${pressureText(one.run.context)}` : ""}`,
    ),
  };
  const json = ({ run, heartbeatAt, outputAt }: LiveRun) => ({
    ...runSummaryJson(run),
    contextLevel: levelOf(percentOf(run.context), thresholds),
    heartbeatAt: isoTime(heartbeatAt),
    outputAt: outputAt ? isoTime(outputAt) : null,
  });
  return {
    parts: [live.length > 0 ? table : "Nothing is running.", ...sessionParts("Open sessions", sessions, thresholds)],
    next: live[0] ? suggest("runs wait", live[0].run.id) : suggest("runs"),
    json: () => ({
      runs: live.map(json),
      total: live.length,
      sessions: sessions.map((one) => sessionJson(one, thresholds)),
    }),
  };
}

function sessionParts(heading: string, sessions: MeasuredSession[], thresholds: Thresholds): Reply["parts"] {
  const shown = sessions.slice(0, MAX_SESSIONS);
  const table: Table = {
    header: ["SESSION", "AGENT", "CONTEXT", "LAST RUN"],
    rows: shown.map(({ id, agent, context, runId = "" }) => [
      oneLine(id),
      agent,
      pressureCell(context, thresholds),
      runId,
    ]),
    plain: shown.map(
      ({ id, agent, context, runId }) =>
        `${oneLine(id)} of ${agent}${runId ? ` (${runId})` : ""}: context ${pressureText(context)}`,
    ),
  };
  const part = shown.length < sessions.length ? ` (${shown.length} of ${sessions.length})` : "";
  return shown.length > 0 ? ["", `${heading}${part}:`, table] : [];
}

function sessionJson({ id, agent, runId = "", context }: MeasuredSession, thresholds: Thresholds) {
  return {
    sessionId: id,
    agent,
    runId: runId || null,
    context: contextJson(context),
    contextLevel: levelOf(percentOf(context), thresholds),
  };
}

export function statsReply(
  { agents, total, sessions }: Stats & { sessions: MeasuredSession[] },
  thresholds: Thresholds,
): Reply {
  const header = ["AGENT", "RUNS", "COMPLETED", "FAILED", "CANCELED", "FALLBACKS", "MEDIAN", "TOKENS", "COST"];
  const rows = [...agents, ["all", total] as const].map(([name, { usage, medianMs, ...counts }]) => [
    name,
    ...[counts.runs, counts.completed, counts.failed, counts.canceled, counts.fallbacks].map(String),
    timeText(medianMs),
    usage.inputTokens === undefined ? "-" : String(tokensOf(usage)),
    costText(usage) ?? "-",
  ]);
  const line = ([name, ...cells]: string[]) =>
    `${name}: ${cells.map((cell, index) => `${header[index + 1]?.toLowerCase()} ${cell}`).join(", ")}`;
  return {
    parts: [
      total.runs > 0 ? { header, rows, plain: rows.map(line) } : "No run has ended yet.",
      ...sessionParts("The latest sessions", sessions, thresholds),
    ],
    json: () => ({ ...statsJson({ agents, total }), sessions: sessions.map((one) => sessionJson(one, thresholds)) }),
  };
}

export function statsJson({ agents, total }: Stats): Omit<Shape<"Stats">, "periods"> {
  const json = (figures: Figures) => ({ ...figures, usage: usageJson(figures.usage) });
  return { agents: [...agents].map(([agent, figures]) => ({ agent, ...json(figures) })), total: json(total) };
}

export function purgedReply({ runs, bytes, kept }: Purged, dryRun = false): Reply {
  const lead = `${dryRun ? "Would delete" : "Deleted"} the logs and artifacts of ${count(runs.length, "run")} (${count(bytes, "byte")}).`;
  const spared = kept.length > 0 ? ` Those of ${count(kept.length, "kept run")} stay.` : "";
  return {
    parts: [`${lead}${spared} Answers and figures stay on the board.`],
    json: () => ({ runs, bytes, kept, dryRun }),
  };
}
