import { printable } from "../../base/text.ts";
import { STATUSES, type Status } from "../../board/model/task.ts";
import { whyReply } from "../../features/delivery/replies.ts";
import { why } from "../../features/delivery/why.ts";
import { type ActivityRequest, activity, followActivity } from "../../features/history/activity.ts";
import { activityJson, activityLine, activityReply } from "../../features/history/activity-reply.ts";
import { dismissedReply } from "../../features/items/list-replies.ts";
import { boardReply } from "../../features/tasks/board-reply.ts";
import { dismiss } from "../../features/tasks/dismiss.ts";
import { type BoardRequest, board } from "../../features/tasks/list-tasks.ts";
import { taskReply } from "../../features/tasks/task-replies.ts";
import { wait } from "../../features/tasks/wait.ts";
import { jsonText } from "../../replies/reply.ts";
import { print } from "../../system/print.ts";
import { choice, command, limitOption, numberUpTo } from "../command.ts";
import { type ListOptions, limitOf } from "../list-limit.ts";

const YEAR_SECONDS = 365 * 86_400;

export const READING_COMMANDS = [
  command<{ all?: boolean }>({
    name: "dismiss",
    summary: "Take news of tasks, such as a failure, out of your inbox without opening it",
    examples: ["dismiss 12", "dismiss --all"],
    define: (dismiss) =>
      dismiss.argument("[ids...]", "the tasks").option("--all", "all such news; what you have to act on stays"),
    run: ({ args, options, answer }) =>
      answer(async (context) => {
        const ids = args.flat().filter((id) => id !== undefined);
        return dismissedReply(await dismiss(context, { ids, all: options.all }));
      }),
  }),
  command({
    name: "why",
    summary: "Where a task stands, what was tried, and what would move it",
    examples: ["why 12"],
    define: (why) => why.argument("[id]", "the task; may be left out where only one fits"),
    run: ({ args: [id], answer }) => answer(async (context) => whyReply(await why(context, id), context)),
  }),
  command<ListOptions & BoardRequest>({
    name: "board",
    summary: "The open tasks of this project",
    examples: ["board", "board --ready", "board --all --status failed"],
    define: (board) =>
      board
        .option("--all", "every project, with closed and archived tasks")
        .option("--ready", "only tasks that can be claimed now")
        .addOption(choice("--status <status>", "only tasks in this state", STATUSES))
        .addOption(limitOption()),
    run: ({ options, answer }) =>
      answer(async (context) =>
        boardReply(await board(context, options), context, { ...options, limit: limitOf(options) }),
      ),
  }),
  command<{ for?: Status; timeout?: number }>({
    name: "wait",
    summary: "Block until a task closes or needs you",
    examples: ["wait 12", "wait 12 --for working --timeout 60"],
    define: (wait) =>
      wait
        .argument("[id]", "the task; may be left out where only one fits")
        .addOption(choice("--for <status>", "wait for this state instead", STATUSES))
        .option(
          "--timeout <seconds>",
          "give up with exit code 124; no limit by default",
          numberUpTo(YEAR_SECONDS, "number"),
        ),
    run: ({ args: [id], options, answer }) =>
      answer(async (context) =>
        taskReply(await wait(context, { id, status: options.for, timeoutSeconds: options.timeout }), context),
      ),
  }),
  command<ActivityRequest & { follow?: boolean }>({
    name: "activity",
    summary: "What has happened, oldest first",
    examples: ["activity --since 2h", "activity --follow"],
    define: (activity) =>
      activity
        .option("--since <time>", "an age (30m, 2h, 7d) or an ISO date")
        .option("--follow", "go on printing; with --json, one object a line")
        .option("--all", "every project")
        .addOption(limitOption()),
    run: ({ options, answer }) =>
      answer(async (context) => {
        const past = await activity(context, {
          ...options,
          limit: limitOf({ ...options, json: options.json && !options.follow }),
        });
        if (!options.follow) return activityReply(past);
        for await (const entries of followActivity(context, options, past.entries)) {
          const lines = entries.map((entry) =>
            options.json ? jsonText(activityJson(entry)) : printable(activityLine(entry)),
          );
          if (lines.length > 0 && !(await print(1, lines.join("\n")))) break;
        }
        return undefined;
      }),
  }),
];
