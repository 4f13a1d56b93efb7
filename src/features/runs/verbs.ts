// The verbs about runs that exist.

import { arg } from "../../args/arg.ts";
import { days, everyProject, limit, since } from "../../args/common.ts";
import { RUN_ENDINGS } from "../../board/model/run.ts";
import { Artifacts, Run, RunResult, Runs, Stats } from "../../results/runs.ts";
import { object, texts } from "../../results/schema.ts";
import type { CommandOffer, Verb } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";
import { CONTINUE_ARGS } from "./ask-verbs.ts";

const code = () => import("./handlers.ts");
const terminal = () => import("./runs-terminal.ts");

const toolsets = ["runs"] as const;
const heading = "Running agents";
const id = arg.text("such as run-12", { isRequired: true, placeholder: "run", mcp: { name: "run_id" } });
const words = ["id"] as const;
const FILTER = { all: everyProject, agent: arg.text("only this agent's", { placeholder: "name" }), since };

const RUNS: CommandOffer = {
  heading,
  summary: "List runs, or show, wait for, cancel, continue, keep or purge them",
  examples: [
    "runs --agent codex --status failed",
    "runs show run-12",
    "runs wait run-12 --follow",
    "runs cancel run-12",
    "runs continue run-12 'And the tests?'",
    "runs keep run-12",
    "runs purge --days 30",
  ],
};

const follow = arg.flag("show its work, from the start", { only: ["cli"] });

function keepVerb(action: string, isKept: boolean): Verb {
  return verb({
    name: `runs ${action}`,
    summary: `Have a purge ${isKept ? "spare" : "take"} a run's files`,
    args: { id },
    words,
    cli: RUNS,
    run: async (context, args) => (await code()).keep(context, args.id, isKept),
  });
}

export const RUN_VERBS = [
  verb({
    name: "runs list",
    summary: "The runs, newest first",
    args: {
      ...FILTER,
      status: arg.choice(["queued", "running", ...RUN_ENDINGS], "only runs in this state", { placeholder: "status" }),
      limit,
    },
    result: Runs,
    isReadOnly: true,
    cli: RUNS,
    mcp: {
      name: "list_runs",
      toolsets,
      description: "This project's runs, newest first. `all` adds the others.",
      standsFor: ["ps"],
    },
    http: { at: "GET /api/runs" },
    run: lazy(code, "list"),
  }),
  verb({
    name: "runs show",
    summary: "A run, with its answer and the runs that it started",
    args: {
      id,
      full: arg.flag("do not shorten a long answer", { http: false }),
      wait: arg.number("for so many seconds at most, wait for its end", {
        only: ["http"],
        least: 0,
        most: 3600,
        isWhole: true,
      }),
    },
    words,
    result: Run,
    isReadOnly: true,
    cli: RUNS,
    mcp: {
      name: "check_run",
      toolsets,
      description:
        "A run as the board has it: status, answer, child runs and files. Use it to verify a relayed answer.",
    },
    http: { at: "GET /api/runs/{id}" },
    run: lazy(code, "showDetails"),
  }),
  verb({
    name: "runs result",
    summary: "What the board has of a run, for checking an answer that somebody has passed on",
    args: { id: { ...id, library: { name: "runId" } } },
    words,
    result: RunResult,
    library: "showRun",
    run: lazy(code, "showResult"),
  }),
  verb({
    name: "runs wait",
    summary: "Wait for a run's answer",
    args: { id, follow, timeout: arg.number("how long to wait", { only: ["cli"], placeholder: "seconds" }) },
    words,
    isReadOnly: true,
    cli: RUNS,
    mcp: {
      name: "wait_run",
      toolsets,
      description: "Wait for a run's answer, for under 30 s. Call again while it is still running.",
    },
    run: lazy(code, "waitBriefly"),
    inTerminal: lazy(terminal, "waitForRun"),
  }),
  verb({
    name: "runs cancel",
    stopsWork: true,
    summary: "Stop a run. It returns once that has ended",
    args: { id },
    words,
    isDestructive: true,
    cli: RUNS,
    mcp: { name: "cancel_run", toolsets, description: "Stop a run that you asked for, and all that it started." },
    run: lazy(code, "cancel"),
  }),
  verb({
    name: "runs stop",
    summary: "Stop a run. It returns once that has ended",
    args: { id },
    words,
    result: Run,
    http: { at: "POST /api/runs/{id}/cancel" },
    run: lazy(code, "cancelAndShow"),
  }),
  verb({
    name: "runs continue",
    summary: "Start a run that goes on in this one's session",
    args: { id, ...CONTINUE_ARGS, follow },
    words: ["id", "prompt"],
    result: Run,
    cli: RUNS,
    http: { at: "POST /api/runs/{id}/continue", status: 202 },
    run: lazy(code, "continueRun"),
    inTerminal: lazy(terminal, "continueHere"),
  }),
  keepVerb("keep", true),
  keepVerb("unkeep", false),
  verb({
    name: "runs purge",
    summary: "Delete the logs and artifacts of old runs",
    args: {
      days: { ...days, help: "of runs that ended this long ago", isRequired: true },
      dryRun: arg.flag("only say what would go"),
    },
    cli: RUNS,
    run: lazy(code, "purge"),
  }),
  verb({
    name: "runs files",
    summary: "The files that a run is known to have changed",
    args: { id },
    words,
    result: object({ files: texts }),
    http: { at: "GET /api/runs/{id}/files" },
    run: lazy(code, "changedFiles"),
  }),
  verb({
    name: "runs artifacts",
    summary: "The files that a run has left, such as its log",
    args: { id },
    words,
    result: Artifacts,
    http: { at: "GET /api/runs/{id}/artifacts" },
    run: lazy(code, "listArtifacts"),
  }),
  verb({
    name: "runs read",
    summary: "A page of a file that a run has left",
    args: {
      id,
      name: arg.text("the file's", { isRequired: true }),
      offset: arg.number("", { hint: "In bytes; negative counts from the end" }),
    },
    isReadOnly: true,
    mcp: {
      name: "read_artifact",
      toolsets,
      description: "Read a page of a file that check_run lists, such as output.log or changes.patch.",
    },
    run: lazy(code, "read"),
  }),
  verb({
    name: "ps",
    summary: "The runs that are at work or queued, in every project",
    cli: { heading, examples: ["ps"] },
    run: lazy(code, "listLive"),
  }),
  verb({
    name: "stats",
    summary: "Runs, failures, time, tokens and cost, by agent",
    args: FILTER,
    cli: { heading, examples: ["stats", "stats --all --since 7d"] },
    run: lazy(code, "showStats"),
  }),
  verb({
    name: "stats periods",
    summary: "Figures of the runs that have ended, by agent and by time",
    args: {
      ...FILTER,
      period: arg.choice(["hour", "day"], "how long each period is", { default: "day" }),
      offset: arg.number("how many minutes the reader's clock is ahead of UTC", {
        least: -840,
        most: 840,
        isWhole: true,
        default: 0,
      }),
    },
    result: Stats,
    http: { at: "GET /api/stats" },
    run: lazy(code, "showStatsOverTime"),
  }),
];
