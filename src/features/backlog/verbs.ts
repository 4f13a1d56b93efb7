import { arg } from "../../args/arg.ts";
import { ORDERING_ARGS, wake } from "../../args/common.ts";
import { PLAN_STEPS, SHARED_ARGS } from "../../args/plan-args.ts";
import { TASK_RUN_ARGS } from "../../args/run-args.ts";
import { TaskCost } from "../../results/report.ts";
import { Task, Tasks } from "../../results/tasks.ts";
import { UPDATE_TOOL } from "../../verbs/update-tool.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const heading = "Handing out work";

/** Every conversation pays for each field of a tool, so over MCP an edit has only the budgets among the run options. */
const OVER_MCP = ["maxCost", "maxTokens"];
const EDITED_RUN_ARGS = Object.fromEntries(
  Object.entries(TASK_RUN_ARGS).map(([key, one]) => [key, OVER_MCP.includes(key) ? one : { ...one, mcp: false }]),
) as typeof TASK_RUN_ARGS;

export const BACKLOG_VERBS = [
  verb({
    name: "plan",
    summary: "Send several tasks that wait for each other, all or none",
    args: {
      file: arg.text("a JSON list of tasks; - is stdin", { only: ["cli"], cli: { isRequired: true } }),
      tasks: PLAN_STEPS,
      ...SHARED_ARGS,
      key: arg.text("a second plan with this key changes nothing"),
      wake,
    },
    words: ["file", "tasks"],
    result: Tasks,
    cli: {
      heading,
      details:
        "A task has a subject, and may have a name, a body, files, after (names in the plan, or ids) and, in camel case, any\n" +
        "option from --to to --account. Those given here hold for each task that lacks its own.",
      examples: [
        "plan plan.json --to codex",
        `plan - --to codex <<'EOF'\n[{"name": "api", "subject": "Add the endpoint"}, {"subject": "Use it", "after": ["api"]}]\nEOF`,
      ],
    },
    http: { at: "POST /api/plans", status: 201 },
    library: "plan",
    run: lazy(() => import("../tasks/plan.ts"), "sendPlan"),
  }),
  verb({
    name: "edit",
    summary: "Change a task's subject, body, priority, files or run options",
    args: {
      id: arg.id("a task that you sent", { isRequired: true, mcp: { name: "task_id" } }),
      subject: arg.text("one line, up to 500 characters"),
      body: arg.prose("the details, up to 512 KiB"),
      priority: { ...ORDERING_ARGS.priority, help: "normal, urgent or blocker" },
      files: arg.list("up to 1,000 paths, in place of those that it has", { placeholder: "paths" }),
      ...EDITED_RUN_ARGS,
      unset: arg.list("the options to take away, such as max-cost,model or files", {
        placeholder: "names",
        mcp: false,
      }),
    },
    words: ["id"],
    result: Task,
    cli: {
      heading,
      details: "The thread keeps what it was before, and an assignee that has seen the task is told.",
      examples: ["edit 12 --subject 'Add a retry to the upload client'", "edit 12 --max-cost 5 --unset model"],
    },
    mcp: { ...UPDATE_TOOL, when: ["action", "edit"] },
    http: { at: "POST /api/tasks/{id}/edit" },
    library: "edit",
    run: lazy(() => import("./edit.ts"), "editTask"),
  }),
  verb({
    name: "cost",
    summary: "What a task's runs have cost, and how much of its budget they have used",
    args: { id: arg.id("the task", { isRequired: true }) },
    words: ["id"],
    result: TaskCost,
    isReadOnly: true,
    http: { at: "GET /api/tasks/{id}/cost" },
    run: lazy(() => import("./cost.ts"), "showCost"),
  }),
  // On the command line and over MCP, `cancel` itself takes several ids.
  verb({
    name: "cancel-several",
    summary: "Withdraw several open tasks, all or none",
    args: { ids: arg.ids("up to 1,000 tasks", { isRequired: true }), body: arg.prose("why"), wake },
    words: ["ids"],
    result: Tasks,
    http: { at: "POST /api/tasks/cancel" },
    library: "cancel",
    run: lazy(() => import("../tasks/cancel.ts"), "cancelTasks"),
  }),
];
