import { arg } from "../../args/arg.ts";
import { limit, someTask } from "../../args/common.ts";
import { list } from "../../results/schema.ts";
import { Inbox, Task } from "../../results/tasks.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./inbox-handlers.ts");

export const INBOX_VERBS = [
  verb({
    name: "inbox",
    summary: "What you have to act on, or have not seen yet",
    args: { limit },
    result: Inbox,
    isReadOnly: true,
    cli: { heading: "Reading", examples: ["inbox", "inbox --as codex --json"] },
    mcp: {
      name: "bridge_inbox",
      toolsets: ["board"],
      description: "List what waits for you.",
      standsFor: ["guidance list"],
    },
    http: {
      at: "GET /api/inbox",
      summary:
        "What the caller has to act on, or has not seen. That is its receipt, but for a failure that waits for the person",
      canSeeAll: true,
    },
    run: lazy(code, "readInbox"),
  }),
  verb({
    name: "inbox tasks",
    summary: "The tasks that the caller has to act on, or has not seen",
    result: list(Task),
    library: "inbox",
    run: lazy(code, "readTasks"),
  }),
  verb({
    name: "show",
    summary: "Read a task and its thread, or any other item",
    args: { id: someTask, full: arg.flag("do not shorten long texts") },
    words: ["id"],
    isReadOnly: true,
    cli: { heading: "Reading", examples: ["show 12", "show 12 --json"] },
    mcp: { name: "bridge_show", toolsets: ["board"], description: "Read a task and its thread.", project: true },
    run: lazy(code, "showItem"),
  }),
  verb({
    name: "show task",
    summary: "A task with its thread. That is the caller's receipt for it",
    args: { id: someTask },
    words: ["id"],
    result: Task,
    http: { at: "GET /api/tasks/{id}" },
    library: "show",
    run: lazy(code, "showTask"),
  }),
  verb({
    name: "status",
    summary: "Counts, and the most urgent of your inbox",
    args: { oneliner: arg.flag("one line for a prompt or a status bar; marks nothing as seen", { mcp: false }) },
    isReadOnly: true,
    cli: { heading: "Reading", examples: ["status", "status --oneliner"] },
    mcp: {
      name: "bridge_status",
      toolsets: ["board"],
      description: "Your name, project and counts.",
    },
    run: lazy(code, "readStatus"),
  }),
];
