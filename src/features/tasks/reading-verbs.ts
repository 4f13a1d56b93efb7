import { arg } from "../../args/arg.ts";
import { limit, someTask } from "../../args/common.ts";
import { STATUSES } from "../../board/model/task.ts";
import { object, texts } from "../../results/schema.ts";
import { Board, Task, Tasks } from "../../results/tasks.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./reading-handlers.ts");
const YEAR_SECONDS = 365 * 86_400;
const Dismissed = object({ dismissed: texts });

export const TASK_READING_VERBS = [
  verb({
    name: "dismiss",
    summary: "Take a failure, a blocker or other news out of your inbox without opening it",
    args: {
      ids: arg.ids("the tasks, blockers or messages"),
      all: arg.flag("all such news; what you have to act on stays", { http: false }),
    },
    words: ["ids"],
    result: Dismissed,
    cli: { heading: "Reading", examples: ["dismiss 12", "dismiss --all"] },
    http: {
      at: ["POST /api/tasks/{id}/dismiss", "POST /api/posts/{id}/dismiss"],
      summary: "Take news, such as a task's failure, a blocker or a message, out of the caller's inbox",
    },
    run: lazy(code, "dismissNews"),
  }),
  verb({
    name: "board",
    summary: "The open tasks of this project",
    args: {
      all: arg.flag("every project, with closed and archived tasks"),
      ready: arg.flag("only tasks that can be claimed now"),
      archived: arg.flag("only tasks in the archive, newest first", { mcp: false }),
      status: arg.choice(STATUSES, "only tasks in this state", { placeholder: "status" }),
      limit,
      offset: arg.number("leave out so many of the first", { mcp: false, least: 0, most: 1e9, isWhole: true }),
    },
    result: Tasks,
    isReadOnly: true,
    cli: {
      heading: "Reading",
      examples: ["board", "board --ready", "board --all --status failed", "board --archived"],
    },
    mcp: {
      name: "bridge_board",
      toolsets: ["board"],
      description: "List open tasks. `all` adds closed ones and other projects.",
      project: true,
    },
    http: { at: "GET /api/tasks", summary: "The open tasks, most urgent first" },
    run: lazy(code, "listTasks"),
  }),
  verb({
    name: "lanes",
    summary: "The first tasks in each state",
    args: { limit: { ...limit, default: 50 } },
    result: Board,
    http: { at: "GET /api/board", canSeeAll: true },
    run: lazy(code, "listLanes"),
  }),
  verb({
    name: "wait",
    summary: "Block until a task closes or needs you",
    args: {
      id: someTask,
      status: arg.choice(STATUSES, "wait for this state instead", { cli: { name: "for", placeholder: "status" } }),
      timeoutSeconds: arg.number("give up after so many seconds", {
        least: 0,
        cli: {
          name: "timeout",
          placeholder: "seconds",
          help: "give up with exit code 124; no limit by default",
          most: YEAR_SECONDS,
        },
        http: { name: "timeout", most: 3600, isWhole: true, default: 30 },
      }),
    },
    words: ["id"],
    result: Task,
    isReadOnly: true,
    waits: true,
    cli: { heading: "Reading", examples: ["wait 12", "wait 12 --for working --timeout 60"] },
    mcp: {
      name: "bridge_wait",
      toolsets: ["board"],
      description: "Wait up to 30 s until a task closes or needs you.",
    },
    http: {
      at: "GET /api/tasks/{id}/wait",
      summary: "The task, once it has closed or needs the caller; 504 after `timeout` seconds",
    },
    library: "wait",
    run: lazy(code, "waitForTask"),
  }),
];
