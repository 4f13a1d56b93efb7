// The verbs that make a task and move it on.

import { type Args, arg } from "../../args/arg.ts";
import { ORDERING_ARGS, ordinal, someTask, wake } from "../../args/common.ts";
import { LANDING_ARGS, STEP_ARGS, TASK_RUN_ARGS } from "../../args/run-args.ts";
import { LAND_MODES } from "../../board/model/landing.ts";
import { ACTIONS, type Action, isAllowedFrom, needs, TRANSITIONS } from "../../board/model/lifecycle.ts";
import { LEVELS, OPEN_STATUSES, STATUSES } from "../../board/model/task.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import type { Shape } from "../../results/named.ts";
import type { Schema } from "../../results/schema.ts";
import { UPDATE_TOOL } from "../../verbs/update-tool.ts";
import type { Verb } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./lifecycle-handlers.ts");

/** By its name, so that the everyday commands need not build every result that has to do with tasks. */
const Task: Schema<Shape<"Task">> = { ref: "Task" };

const send = verb({
  name: "send",
  summary: "Give a task to an agent, or to whoever claims it first",
  args: {
    text: arg.prose("what is to be done; - is stdin. A long one is the body, and its start the subject", {
      only: ["cli"],
      isFlagless: true,
    }),
    subject: arg.text("one line, up to 500 characters", { isNeeded: true, mcp: { isNeeded: false } }),
    to: arg.text("the assignee; without one, anyone may claim it", { placeholder: "name" }),
    body: arg.prose("the details, up to 512 KiB", { hint: "All it needs: it cannot see your conversation" }),
    files: arg.list("up to 1,000 paths that it is about", { placeholder: "paths" }),
    ...ORDERING_ARGS,
    permissions: arg.choice(LEVELS, "for a woken agent; edit by default, or the ceiling if lower", {
      placeholder: "level",
    }),
    skill: arg.text("without an assignee, it goes to the least loaded live agent with this skill", {
      placeholder: "name",
    }),
    key: arg.text("a second send with this key changes nothing"),
    // A tool of its own would cost every conversation twice as much.
    plan: arg.objects("", { only: ["mcp"], members: STEP_ARGS, hint: "Several tasks; `after` takes names" }),
    wake,
    ...LANDING_ARGS,
    ...TASK_RUN_ARGS,
  },
  result: Task,
  cli: {
    heading: "Handing out work",
    details: "--model and the options after it apply to every headless run that works on the task.",
    shorthand: ["to", "text"],
    examples: [
      "send codex 'Add a retry to the upload client'",
      "send codex 'Fix the login loop' --reviewer claude --priority urgent --files src/login.ts",
      "send 'Review both halves' --skill review --after 3,4",
      "send claude 'Port the tests' --model sonnet --land commit --max-cost 2 --fallback codex",
      "send --to codex --subject 'Port the parser' --body-file - <<'EOF'\nText with `backticks` and $dollars arrives as written.\nEOF",
    ],
  },
  mcp: {
    name: "bridge_send",
    toolsets: ["board"],
    description:
      "Give a task to another agent, or without `to` to anyone. Also takes skill, key, effort, fallback, offline, account, max_tokens, max_time_seconds.",
    unlisted: "skill key effort worktree fallback fallback_on offline account max_tokens max_time_seconds".split(" "),
    project: true,
  },
  http: {
    at: "POST /api/tasks",
    summary: "Send a task. With a `key` that has been used, it gives that task and stores nothing",
    status: 201,
  },
  library: "send",
  run: lazy(code, "sendTask"),
});

const namedTask = arg.id("the task", { cli: { isRequired: true }, mcp: { name: "task_id" } });
const body = (help: string) => ({ body: arg.prose(help) });
const verdict = arg.choice(["approve", "changes"], "settles a task that is in review", {
  placeholder: "verdict",
});
const force = arg.flag("approve although the files have changed since they were handed in");
export const reviewer = arg.text("who reviews; the sender by default", { placeholder: "name" });
const at = arg.text("the line of the task's change that it is about", { placeholder: "file:line", hint: "FILE:LINE" });
const side = arg.choice(["old", "new"], "old for a line of the code before the change", {
  placeholder: "side",
  mcp: false,
});
const round = ordinal("the hand-in that you have read; refused if there is a later one");
const question = ordinal("the number of the question that you have read; refused if there is a later one");
const since = { ...ordinal("for an old line: the `since` of the diff that showed it"), mcp: false as const };
const comments = arg.objects("up to 100 comments on lines, of 8,000 characters each, that go with the verdict", {
  only: ["http", "library"],
  members: { at: { ...at, isRequired: true }, side, since, body: arg.prose("the comment", { isRequired: true }) },
});
const mode = arg.choice(
  LAND_MODES.filter((one) => one !== "none"),
  "in the place of the task's",
  { placeholder: "mode", mcp: false },
);
const changedFiles = arg.list("the files that changed", { placeholder: "paths" });

interface Step {
  summary: string;
  args?: Args;
  /** Without any, it is not on the command line. */
  examples?: string[];
  /** If not its `body` alone. */
  shorthand?: string[];
  /** The description of a tool of its own, or `UPDATE_TOOL` to make it an action of that one. */
  tool?: string | typeof UPDATE_TOOL;
}

/** A verb for each move that a caller can ask for. */
const STEPS: Record<Action, Step> = {
  answer: {
    summary: "Answer the assignee's question",
    args: {
      body: arg.prose("the answer", { mcp: { isRequired: true } }),
      question: { ...question, mcp: { ...question.mcp, name: "question_number" } },
    },
    examples: ["answer 12 'Use the staging database'"],
    tool: "Answer a task's question.",
  },
  cancel: {
    summary: "Withdraw an open task, or several: all or none",
    args: { ...body("why"), others: arg.ids("more tasks", { only: ["cli"], placeholder: "id" }) },
    examples: ["cancel 12", "cancel 12 13 14 'No longer needed'"],
    tool: UPDATE_TOOL,
  },
  reassign: {
    summary: "Give an open task to someone else",
    args: {
      to: arg.text("the new assignee", { placeholder: "name", isNeeded: true }),
      ...body("why"),
    },
    shorthand: ["to", "body"],
    examples: ["reassign 12 gemini"],
    tool: UPDATE_TOOL,
  },
  reopen: {
    summary: "Put a closed task back on the board",
    args: body("what is left to do"),
    examples: ["reopen 12 'The test still fails'"],
    tool: UPDATE_TOOL,
  },
  comment: {
    summary: "Add to a task's thread",
    args: { ...body("the comment"), at, side, since, round },
    examples: ["comment 12 'See also src/retry.ts'", "comment 12 'This never ends' --at src/retry.ts:40"],
    tool: UPDATE_TOOL,
  },
  land: {
    summary: "Check a task's change, and bring it into the checkout",
    args: {
      mode,
      round,
      here: arg.flag("into this checkout and its branch, wherever it was sent from", { only: ["cli", "http"] }),
      force: arg.flag("without a check; only the person may", { mcp: false }),
    },
    examples: ["land 12", "land 12 --mode commit"],
    tool: UPDATE_TOOL,
  },
  undo: {
    summary: "Take one task's change out of the checkout again",
    args: { force: arg.flag("also a change that was made in place", { mcp: false }) },
    examples: ["undo 12"],
    tool: UPDATE_TOOL,
  },
  claim: {
    summary: "Take a task; without an id, the most urgent one",
    args: { wake: { ...wake, mcp: false } },
    examples: ["claim", "claim 12"],
    tool: "Take a task before working on it.",
  },
  question: {
    summary: "Ask the sender, and park the task",
    args: { body: arg.prose("the question", { mcp: { isRequired: true } }) },
    examples: ["question 12 'Which database?'"],
    tool: "Ask a task's sender, and park the task.",
  },
  review: {
    summary: "Ask for a review or, as the reviewer, give the verdict",
    args: { ...body("what was done, or the reviewer's remarks"), reviewer, verdict, round, comments, force },
    shorthand: ["verdict", "body"],
    examples: [
      "review 12 'Retries three times' --reviewer claude",
      "review 12 approve --round 1",
      "review 12 changes 'Add a test'",
    ],
    tool: "Ask for a review or, with `verdict`, give one.",
  },
  approve: { summary: "Approve what was handed in", args: { round, comments, force } },
  changes: { summary: "Send back what was handed in", args: { round, comments } },
  done: {
    summary: "Finish a task",
    args: { result: arg.prose("what came of it, up to 512 KiB"), files: changedFiles },
    shorthand: ["result"],
    examples: ["done 12 'Added, with a test' --files src/upload.ts"],
    tool: "Finish your task with a result.",
  },
  fail: {
    summary: "Decline a task, or give up on it",
    args: body("why"),
    examples: ["fail 12 'The API has no such endpoint'"],
    tool: UPDATE_TOOL,
  },
  release: {
    summary: "Put a task off, or leave an unclaimed one to a headless run",
    args: body("how far you got"),
    examples: ["release 12"],
    tool: UPDATE_TOOL,
  },
};

function stepVerb(action: Action, { summary, args, examples, shorthand = ["body"], tool }: Step): Verb {
  const { who, done } = TRANSITIONS[action];
  const rules = `Who: ${ruleOf(action)}${action === "review" ? `\nWith --verdict: ${ruleOf("approve")}` : ""}`;
  const isOfCode = action === "land" || action === "undo";
  const heading = who === "assignee" ? "Doing work" : isOfCode ? "Landing changes" : "Handing out work";
  return verb({
    name: action,
    summary,
    args: {
      id: needs(action, "id") ? namedTask : someTask,
      body: arg.prose("its text", { only: ["http"] }),
      ...args,
      wake: args?.wake ?? wake,
    } as Args,
    words: args?.others ? ["id", "others"] : ["id"],
    result: Task as Schema,
    stopsWork: action === "cancel",
    cli: examples && { heading, details: rules, shorthand, examples },
    mcp:
      typeof tool === "string"
        ? { name: `bridge_${action}`, toolsets: ["board"], description: tool, unlisted: ["no_wake"] }
        : tool && { ...tool, when: ["action", action] },
    http: {
      at: `POST /api/tasks/{id}/${action}`,
      summary: `Have a task ${done}, as ${who === "anyone" ? who : `its ${who}`}`,
    },
    run: async (context, given, call) =>
      (await code())[action === "cancel" ? action : "takeStep"](context, { wake: true, ...given, action }, call),
  });
}

function ruleOf(action: Action): string {
  const { who, from } = TRANSITIONS[action];
  if (from.length === STATUSES.length) return `${who}, at any time.`;
  const isAnyOpen = OPEN_STATUSES.every((status) => isAllowedFrom(action, status));
  return `${who}. When the task is: ${isAnyOpen ? "open" : from.map(inWords).join(", ")}.`;
}

const update = verb({
  name: "update",
  summary: "Take one step of the lifecycle",
  args: {
    id: arg.id("the task", { isRequired: true }),
    action: arg.choice(ACTIONS, "the step", { isRequired: true }),
    ...body("its text, such as the result"),
    to: arg.text("the new assignee, for reassign"),
    reviewer,
    files: changedFiles,
    at,
    side,
    since,
    round,
    question,
    comments,
    mode,
    force,
    wake,
  },
  words: ["id", "action"],
  result: Task,
  library: "update",
  run: lazy(code, "takeStep"),
});

const depend = verb({
  name: "depend",
  summary: "Add to the tasks that a task waits for, or drop some",
  args: {
    id: { ...namedTask, help: "a task that you sent" },
    after: arg.ids("it also waits for these; only until it is claimed"),
    drop: arg.ids("it no longer waits for these"),
    wake,
  },
  words: ["id"],
  cli: { heading: "Handing out work", examples: ["depend 12 --after 10,11", "depend 12 --drop 10"] },
  result: Task,
  mcp: { ...UPDATE_TOOL, when: ["action", "depend"] },
  http: { at: "POST /api/tasks/{id}/depend" },
  run: lazy(() => import("./reading-handlers.ts"), "changeDependencies"),
});

/** With a command's name, only the verb of that name. */
export function taskVerbs(command?: string): Verb[] {
  const isWanted = (name: string) => name === (command ?? name);
  const steps = (Object.keys(STEPS) as Action[]).filter(isWanted).map((action) => stepVerb(action, STEPS[action]));
  return [send, ...steps, depend, update].filter(({ name }) => isWanted(name));
}
