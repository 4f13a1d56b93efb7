import { STATUSES } from "../../board/model/task.ts";
import { SEARCH_KINDS } from "../../board/posts/search-kinds.ts";
import type { SearchRequest } from "../../features/history/search.ts";
import { type CommandSpec, choice, command, limitOption } from "../command.ts";
import { type ListOptions, limitOf } from "../list-limit.ts";

export const SEARCH_COMMANDS: CommandSpec[] = [
  command<Omit<SearchRequest, "query"> & ListOptions>({
    name: "search",
    summary: "Find words in tasks, guidance, checkpoints, messages, memory and the archive",
    examples: [
      "search upload retry",
      "search --phrase 'connection reset' --kind checkpoint --since 7d",
      "search --all -- --no-verify",
    ],
    define: (search) =>
      search
        .argument("<words...>", "an item must have them all; taken literally, in any letter case")
        .option("--phrase", "the words must stand together, in this order")
        .option("--all", "every project")
        .addOption(choice("--kind <kind>", "only items of this kind", SEARCH_KINDS))
        .addOption(choice("--status <status>", "only tasks in this state", STATUSES))
        .option("--from <name>", "only what this name sent or wrote")
        .option("--to <name>", "only what is addressed to this name")
        .option("--since <time>", "only what has changed within an age (30m, 2h, 7d) or since an ISO date")
        .addOption(limitOption()),
    async run({ args, options, answer }) {
      const { searchReply } = await import("../../features/history/search-reply.ts");
      const request = { ...options, query: args.flat().join(" "), limit: limitOf(options) };
      await answer((context) => searchReply(context, request));
    },
  }),
];
