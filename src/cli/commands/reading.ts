import { STATUSES, type Status } from "../../board/task.ts";
import { printable } from "../../board/text.ts";
import { type ActivityRequest, activity, followActivity } from "../../operations/activity.ts";
import { dismiss } from "../../operations/dismiss.ts";
import { type BoardRequest, board } from "../../operations/list-tasks.ts";
import { wait } from "../../operations/wait.ts";
import { why } from "../../operations/why.ts";
import { activityJson, activityLine, activityReply } from "../../present/activity.ts";
import { boardReply } from "../../present/board.ts";
import { whyReply } from "../../present/delivery.ts";
import { dismissedReply } from "../../present/lists.ts";
import { print } from "../../present/print.ts";
import { jsonText } from "../../present/reply.ts";
import { taskReply } from "../../present/task.ts";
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
      answer(async (bridge) => {
        const ids = args.flat().filter((id) => id !== undefined);
        return dismissedReply(await dismiss(bridge, { ids, all: options.all }));
      }),
  }),
  command({
    name: "why",
    summary: "Where a task stands, what was tried, and what would move it",
    examples: ["why 12"],
    define: (why) => why.argument("[id]", "the task; may be left out where only one fits"),
    run: ({ args: [id], answer }) => answer(async (bridge) => whyReply(await why(bridge, id), bridge)),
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
      answer(async (bridge) =>
        boardReply(await board(bridge, options), bridge, { ...options, limit: limitOf(options) }),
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
      answer(async (bridge) =>
        taskReply(await wait(bridge, { id, status: options.for, timeoutSeconds: options.timeout }), bridge),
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
      answer(async (bridge) => {
        const past = await activity(bridge, {
          ...options,
          limit: limitOf({ ...options, json: options.json && !options.follow }),
        });
        if (!options.follow) return activityReply(past);
        for await (const entries of followActivity(bridge, options, past.entries)) {
          const lines = entries.map((entry) =>
            options.json ? jsonText(activityJson(entry)) : printable(activityLine(entry)),
          );
          if (lines.length > 0 && !(await print(1, lines.join("\n")))) break;
        }
        return undefined;
      }),
  }),
];
