import { showReply } from "../../features/inbox/show-reply.ts";
import { inboxReply, STATUS_LENGTH, statusReply } from "../../features/items/list-replies.ts";
import { inbox, summary } from "../../features/items/read.ts";
import { command, limitOption } from "../command.ts";
import { type ListOptions, limitOf } from "../list-limit.ts";

export const INBOX_COMMANDS = [
  command<ListOptions>({
    name: "inbox",
    summary: "What you have to act on, or have not seen yet",
    examples: ["inbox", "inbox --as codex --json"],
    define: (inbox) => inbox.addOption(limitOption()),
    run: ({ options, answer }) =>
      answer(async (context) => inboxReply(await inbox(context, limitOf(options)), context)),
  }),
  command<{ full?: boolean }>({
    name: "show",
    summary: "One task with its thread, or any other item, also from the archive",
    examples: ["show 12", "show 12 --json"],
    define: (show) =>
      show
        .argument("[id]", "the task; may be left out where only one fits")
        .option("--full", "do not shorten long texts"),
    run: ({ args: [id], options, answer }) => answer((context) => showReply(context, id, options)),
  }),
  command<{ oneliner?: boolean }>({
    name: "status",
    summary: "Counts, and the most urgent of your inbox",
    examples: ["status", "status --oneliner"],
    define: (status) => status.option("--oneliner", "one line for a prompt or a status bar; marks nothing as seen"),
    run: ({ options, answer }) =>
      answer(async (context) =>
        statusReply(await summary(context, options.oneliner ? 0 : STATUS_LENGTH), context, options),
      ),
  }),
];
