import { arg } from "../../args/arg.ts";
import { everyProject, limit } from "../../args/common.ts";
import { LANDING_ARGS } from "../../args/run-args.ts";
import { Workflow, Workflows } from "../../results/workflows.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const terminal = () => import("./terminal.ts");

const heading = "Workflows";
const id = arg.id("a workflow's id", { isRequired: true, placeholder: "file", mcp: { name: "workflow_id" } });
const words = ["id"] as const;
const agent = (help: string) => arg.text(help, { placeholder: "agent" });
const rounds = (help: string) => arg.number(help, { least: 0, most: 50, isWhole: true });

const HOW = {
  dryRun: arg.flag("check it and show its steps, but start nothing", { http: false }),
  detach: arg.flag("return at once; the result comes to your inbox", { http: false }),
};
const START = {
  task: arg.prose("what is to be done, for {{task}}"),
  ...HOW,
  contractFormat: arg.choice(["json", "toon"], "how structured results stand in prompts", { placeholder: "format" }),
  snapshots: arg.flag("take a snapshot before each step that may write"),
  ...LANDING_ARGS,
  autoRollback: arg.flag("in place: save the work tree first, and say how to go back if it fails"),
};
const RUN = {
  workflow: arg.text("a name, or a file's path", {
    isRequired: true,
    placeholder: "file",
    hint: "A name, or a file's path",
  }),
  ...START,
  inputs: arg.inputs("the workflow's own", {
    cli: { name: "input", placeholder: "name=value", help: "may be repeated, also for the items of a list" },
  }),
};

const WORKFLOW: CommandOffer = {
  heading,
  summary: "Run a file of steps as tasks on the board, or list, show, resume or cancel workflows",
  examples: [
    "workflow run review 'Add a retry' --input implementer=codex --input reviewer=claude",
    "workflow run feature.yaml 'Add a retry' --dry-run",
    "workflow show 12",
    "workflow resume 12",
  ],
};

export const WORKFLOW_VERBS = [
  verb({
    name: "workflow list",
    summary: "The workflows that can be run, and those that have been",
    args: { all: everyProject, limit },
    result: Workflows,
    cli: WORKFLOW,
    http: { at: "GET /api/workflows" },
    run: lazy(code, "list"),
  }),
  verb({
    name: "workflow run",
    summary: "Run a workflow",
    args: RUN,
    words: ["workflow"],
    isDestructive: true,
    isOpenWorld: true,
    cli: { ...WORKFLOW, shorthand: ["task"] },
    mcp: {
      name: "run_workflow",
      toolsets: ["runs"],
      description: "Start a workflow: pipeline, review, contribute, fix, ensemble, or a file. Returns within 30 s.",
    },
    run: lazy(code, "startAndWait"),
    inTerminal: lazy(terminal, "runWorkflow"),
  }),
  verb({
    name: "workflow start",
    summary: "Start a workflow. Its `run` steps need the ceiling `full`, or the person's leave",
    args: RUN,
    result: Workflow,
    http: { at: "POST /api/workflows", status: 202 },
    run: lazy(code, "start"),
  }),
  verb({
    name: "workflow show",
    summary: "A workflow with its steps",
    args: { id, full: arg.flag("every step, and the whole result", { http: false }) },
    words,
    result: Workflow,
    cli: WORKFLOW,
    http: { at: "GET /api/workflows/{id}" },
    run: lazy(code, "show"),
  }),
  verb({
    name: "workflow wait",
    summary: "A workflow, once it has ended or needs the person",
    args: { id },
    words,
    isReadOnly: true,
    mcp: {
      name: "wait_workflow",
      toolsets: ["runs"],
      description: "A workflow's steps and result, once it has ended or needs the person, or within 30 s.",
      standsFor: ["workflow show"],
    },
    run: lazy(code, "waitBriefly"),
  }),
  verb({
    name: "workflow resume",
    summary: "Go on with a workflow that is paused, has failed, or was canceled or interrupted",
    args: { id, ...HOW },
    words,
    result: Workflow,
    cli: WORKFLOW,
    http: { at: "POST /api/workflows/{id}/resume", status: 202 },
    run: lazy(code, "resume"),
    inTerminal: lazy(terminal, "resumeHere"),
  }),
  verb({
    name: "workflow allow",
    summary: "Resume a workflow that is paused before a command, and let all of its commands run",
    args: { id, commands: arg.repeated("as its entry in GET /api/needs lists them", { isRequired: true }) },
    words,
    result: Workflow,
    http: { at: "POST /api/workflows/{id}/allow", status: 202, needsLinkToken: true },
    run: lazy(code, "allowCommands"),
  }),
  verb({
    name: "workflow cancel",
    summary: "Stop a workflow. It returns once its runs have ended",
    args: { id },
    words,
    result: Workflow,
    cli: WORKFLOW,
    http: { at: "POST /api/workflows/{id}/cancel" },
    run: lazy(code, "cancel"),
  }),
  verb({
    name: "pipeline",
    summary: "Plan, implement, test, review and revise, each by the agent of your choice",
    args: {
      words: arg.repeated("the task, unless --task gives it"),
      test: arg.repeated("after --: a command that tests the work", { isAfterDashes: true }),
      planner: agent("by default, the route of the phase plan"),
      implementer: agent("by default, the route of the phase implement"),
      reviewer: agent("by default, the route of the phase review"),
      finisher: agent("adds a last editing pass"),
      maxRevisions: rounds("2 by default"),
      confirmPlan: arg.flag("wait for your approval of the plan"),
      ...START,
    },
    words: ["words", "test"],
    cli: {
      heading,
      examples: [
        "pipeline 'Add a retry' --planner claude --implementer codex --reviewer claude --confirm-plan -- npm test",
      ],
    },
    inTerminal: lazy(terminal, "runPipeline"),
  }),
  verb({
    name: "fix",
    summary: "Have an agent mend what makes a command fail; it lands only once the command passes",
    args: {
      agent: arg.text("such as codex, or codex:MODEL", { isRequired: true }),
      command: arg.repeated("the command, after --", { isRequired: true, placeholder: "words" }),
      maxAttempts: rounds("3 by default"),
      ...START,
      autoRollback: { ...START.autoRollback, opposite: "take no snapshot first" },
    },
    words: ["agent", "command"],
    cli: {
      heading,
      examples: ["fix codex -- npm test", "fix claude --max-attempts 5 --task 'Do not change the tests' -- cargo test"],
    },
    inTerminal: lazy(terminal, "runFix"),
  }),
  verb({
    name: "ensemble",
    summary: "Ask several agents, then have them vote, or a judge decide",
    args: {
      agents: arg.text("with commas between", { isRequired: true }),
      prompt: arg.text("unless --task gives it"),
      judge: agent("writes the final answer, in place of a vote"),
      ...START,
    },
    words: ["agents", "prompt"],
    cli: {
      heading,
      examples: [
        "ensemble claude,codex,gemini 'Why does the build fail?'",
        "ensemble codex,gemini 'Name the module' --judge claude",
      ],
    },
    inTerminal: lazy(terminal, "runEnsemble"),
  }),
];
