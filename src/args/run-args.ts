// How an agent is run. Every verb that starts one takes these, and so does a workflow's step.
// The operation checks the values, so that every face refuses them alike.
import { LAND_MODES } from "../board/model/landing.ts";
import { LEVELS } from "../board/model/task.ts";
import { arg } from "./arg.ts";

const seconds = (help: string, name: string) => arg.number(help, { placeholder: "seconds", cli: { name } });

/** A task keeps these, for every run that works on it. */
export const TASK_RUN_ARGS = {
  model: arg.text("the agent's own by default", { placeholder: "model" }),
  effort: arg.text("such as low, medium or high", { placeholder: "effort" }),
  worktree: arg.flag("work in a git checkout of its own"),
  fallback: arg.list("who takes over at a rate limit, such as codex,ollama:MODEL", {
    placeholder: "agents",
    isOneWord: true,
  }),
  fallbackOn: arg.list("the error codes to fall back on, in place of RATE_LIMITED", {
    placeholder: "codes",
    isOneWord: true,
  }),
  maxCost: arg.number("stop at this cost, in US dollars", { placeholder: "dollars" }),
  maxTokens: arg.number("stop at this many tokens, in and out"),
  maxTimeSeconds: seconds("stop after this long, fallbacks included", "max-time"),
  offline: arg.flag("give it no web tools"),
  account: arg.text("one of the host's profiles; no fallback gets it", { placeholder: "name" }),
};

/** What becomes of a task's code. */
export const LANDING_ARGS = {
  inPlace: arg.flag("edit this checkout, and not a worktree"),
  land: arg.choice(LAND_MODES, "how its change arrives; by default the project's, or files", { placeholder: "mode" }),
  check: arg.text("a command that its change must pass, beside the project's", {
    placeholder: "command",
    hint: "A command that it must pass",
  }),
};

/** What every task of a plan may have, on any face. */
export const STEP_ARGS = {
  name: arg.text("what the others call it in `after`"),
  subject: arg.text("one line", { isRequired: true }),
  body: arg.prose("the details"),
  to: arg.text("its assignee"),
  after: arg.ids("the names of tasks in this plan, or the ids of others, that must complete first"),
};

export const RUN_ARGS = {
  ...TASK_RUN_ARGS,
  fallback: { ...TASK_RUN_ARGS.fallback, hint: "Agents that take over at a rate limit" },
  maxTimeSeconds: seconds("stop this long after asking, queue and fallbacks included", "max-time"),
  permissions: arg.choice(LEVELS, "read-only by default", {
    placeholder: "level",
    hint: "read-only by default",
    // There, a wrong level is a refusal like any other.
    cli: { choices: undefined, help: "read-only (the default), plan, edit or full" },
  }),
  timeoutSeconds: seconds("for each launch; 1800 by default", "timeout"),
  systemPrompt: arg.prose("adds to the agent's own"),
  schema: arg.object("a JSON Schema that the answer must fit", { hint: "A JSON Schema for the answer", cli: false }),
  schemaFile: arg.text("a JSON Schema that the answer must fit", {
    only: ["cli"],
    name: "schema",
    placeholder: "file",
  }),
  attach: arg.repeated("text files and images, by their paths", {
    placeholder: "file",
    cli: { help: "a text file or an image; - is stdin; may be repeated", readsStdin: true },
  }),
  fork: arg.flag("continue in a copy of the session"),
  ephemeral: arg.flag("leave no session with the host"),
  minRemainingPercent: arg.number("start an agent only with this much quota known to be left", {
    hint: "Of its quota; also per agent, as in codex@20",
  }),
  waitForQuota: arg.flag("wait until one has that much, for up to six hours"),
  maxQuotaWaitSeconds: seconds("wait at most this long", "max-quota-wait"),
  toolsets: arg.list("give it our MCP server; with runs, it can ask other agents", {
    placeholder: "names",
    isOneWord: true,
  }),
  harness: arg.text("the host that gives an HTTP model its tools, such as pi", { placeholder: "host" }),
};
