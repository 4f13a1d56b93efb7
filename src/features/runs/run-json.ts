// Runs as programs see them. These names are a public interface, unlike the stored record's.

import { exactValueIn } from "../../base/answer.ts";
import { BridgeError } from "../../base/errors.ts";
import { type Run, type RunError, statusOfRun, tasksOfRun, triesOf, usageOf, workedMs } from "../../board/model/run.ts";
import { optionsOf, routeFor } from "../../board/model/run-options.ts";
import type { Usage } from "../../board/model/usage.ts";
import type { Context } from "../../context/context.ts";
import { contextJson } from "../../replies/pressure.ts";
import type { Shape } from "../../results/named.ts";
import type { RunFailureJson, RunResultJson, UsageJson } from "../../results/runs.ts";
import { textOf } from "../items/read.ts";
import type { RunDetails, RunTree, SeenRun } from "./runs.ts";

export async function resultJson(run: Run, context: Context): Promise<RunResultJson> {
  const { end, job } = run;
  const text = await textOf(context, end?.answer ?? "");
  const data = job?.schema && end?.status === "completed" ? exactValueIn(text) : null;
  return { ...outlineJson(run), text, data };
}

function outlineJson(run: Run) {
  const { id, agent, end, tries = [], createdAt = "" } = run;
  const failures = tries.map(({ agent, error }) => ({ agent, code: error?.code ?? "", message: error?.message ?? "" }));
  const denied = triesOf(run).flatMap((one) => one.denied ?? []);
  return {
    ok: end?.status === "completed",
    runId: id,
    taskId: tasksOfRun(run)[0] ?? null,
    status: statusOfRun(run),
    agent,
    truncated: end?.isCut ?? false,
    sessionId: run.conversation ?? null,
    model: end?.last?.model ?? routeFor(optionsOf(run), agent).model ?? null,
    usage: usageJson(usageOf(run)),
    durationMs: (end ? Date.parse(end.at) : Date.now()) - Date.parse(createdAt),
    workedMs: workedMs(run, Date.now()) ?? null,
    attempts: triesOf(run).reduce((sum, { launches }) => sum + launches, 0),
    fallback: tries[0] ? { from: tries[0].agent, to: agent, failures } : null,
    ...(end?.last?.leftOut && { leftOut: end.last.leftOut }),
    ...(denied.length > 0 && { denied }),
    worktree: end?.worktree
      ? { ...end.worktree, patch: end.worktree.patch ?? null, notInPatch: end.worktree.notInPatch ?? [] }
      : null,
    error: end?.error && failureJson({ ...end.error, next: wayOut(run, end.error) }),
  };
}

/** Whatever is wrong with a request to run an agent goes by one code. */
export function asRefusal(error: BridgeError): BridgeError {
  return error.code === "BAD_INPUT" ? new BridgeError("BAD_OPTION", error.message, error.next) : error;
}

/** The result of a run that never got onto the board, or that a sandbox has left there for a courier. */
export function refusalJson(error: BridgeError, agent: string | undefined): RunResultJson {
  const runId = (error as { runId?: string }).runId ?? null;
  return {
    ...{ ok: false, runId, taskId: null, status: runId ? "queued" : "refused", agent: agent?.split(/[@:]/)[0] ?? null },
    ...{ text: "", truncated: false, data: null, sessionId: null, model: null, usage: usageJson({}) },
    ...{ durationMs: 0, workedMs: null, attempts: 0, fallback: null, worktree: null, error: failureJson(error) },
  };
}

/** A run in a list. */
export function runSummaryJson(run: SeenRun) {
  const { job, project, parent, permissions, launched, createdAt = "", end } = run;
  return {
    ...outlineJson(run),
    suspended: run.isSuspended ?? false,
    asking: run.asking !== undefined,
    kind: job ? ("asked" as const) : ("woken" as const),
    from: job?.from ?? null,
    subject: job?.subject ?? null,
    ...(run.taskSubject && { taskSubject: run.taskSubject }),
    taskIds: tasksOfRun(run),
    project: project || null,
    cwd: launched?.folder ?? job?.cwd ?? run.workTree,
    permissions: launched?.level ?? permissions,
    parent: parent ?? null,
    takenOverFrom: run.takenOverFrom ?? null,
    account: end?.last?.account ?? null,
    machine: run.machine ?? null,
    context: contextJson(run.context),
    createdAt,
    endedAt: end?.at ?? null,
  };
}

export async function runDetailsJson(details: RunDetails, context: Context): Promise<Shape<"Run">> {
  const artifacts = details.artifacts.map(({ name, path, bytes }) => ({ name, path, bytes }));
  const { run, isKept: kept, leftTo = null } = details;
  return { ...(await resultJson(run, context)), ...treeJson(details), artifacts, kept, leftTo };
}

function treeJson({ run, children, totalUsage }: RunTree): Shape<"RunTree"> {
  return { ...runSummaryJson(run), totalUsage: usageJson(totalUsage), children: children.map(treeJson) };
}

export function usageJson({ inputTokens, outputTokens, cachedTokens, costUsd, hasUnknownCost }: Usage): UsageJson {
  return {
    inputTokens: inputTokens ?? null,
    outputTokens: outputTokens ?? null,
    cachedTokens: cachedTokens ?? null,
    // Sums of decimals leave dust.
    costUsd: costUsd === undefined ? null : +costUsd.toFixed(9),
    ...(hasUnknownCost && costUsd !== undefined && { isCostPartial: true }),
  };
}

function failureJson(
  error: Pick<RunFailureJson, "code" | "message" | "next"> & Pick<RunError, "tail" | "retryAfterMs">,
): RunFailureJson {
  const { code, message, next, tail = "", retryAfterMs = null } = error;
  return { code, message, next, tail, retryAfterMs };
}

function wayOut({ id, agent, conversation }: Run, { code }: RunError): string {
  const show = `\`agentbridge runs show ${id}\``;
  switch (code) {
    case "NOT_INSTALLED":
      return "Run `agentbridge providers` to see what can run.";
    case "NOT_LOGGED_IN":
      return `Log in to ${agent}, or check its API key, then ask again.`;
    case "RATE_LIMITED":
      return "Ask again later, or name other agents with --fallback.";
    case "TIMEOUT":
      return conversation
        ? `Allow more time, or go on with \`agentbridge runs continue ${id} '…'\`.`
        : "Allow more time.";
    case "BAD_OPTION":
      return "Correct that, then ask again.";
    case "SCHEMA_VALIDATION_FAILED":
      return "Simplify the schema, or say in the prompt what goes into it.";
    case "ABORTED":
    case "AGENT_FAILED":
      return `Run ${show} for its log.`;
  }
}
