import { inbox, summary } from "../../operations/read.ts";
import { showReply } from "../../present/item.ts";
import { inboxReply, STATUS_LENGTH, statusReply } from "../../present/lists.ts";
import { command, limitOption } from "../command.ts";
import { type ListOptions, limitOf } from "../list-limit.ts";

export const INBOX_COMMANDS = [
  command<ListOptions>({
    name: "inbox",
    summary: "What you have to act on, or have not seen yet",
    examples: ["inbox", "inbox --as codex --json"],
    define: (inbox) => inbox.addOption(limitOption()),
    run: ({ options, answer }) => answer(async (bridge) => inboxReply(await inbox(bridge, limitOf(options)), bridge)),
  }),
  command<{ full?: boolean }>({
    name: "show",
    summary: "One task with its thread, or any other item, also from the archive",
    examples: ["show 12", "show 12 --json"],
    define: (show) =>
      show
        .argument("[id]", "the task; may be left out where only one fits")
        .option("--full", "do not shorten long texts"),
    run: ({ args: [id], options, answer }) => answer((bridge) => showReply(bridge, id, options)),
  }),
  command<{ oneliner?: boolean }>({
    name: "status",
    summary: "Counts, and the most urgent of your inbox",
    examples: ["status", "status --oneliner"],
    define: (status) => status.option("--oneliner", "one line for a prompt or a status bar; marks nothing as seen"),
    run: ({ options, answer }) =>
      answer(async (bridge) =>
        statusReply(await summary(bridge, options.oneliner ? 0 : STATUS_LENGTH), bridge, options),
      ),
  }),
];
