import type { HandoffRequest } from "../../features/limits/handoff.ts";
import { command } from "../command.ts";
import { readText, type TextOptions, withText } from "../text-option.ts";

export const LIMIT_COMMANDS = [
  command<{ account?: string }>({
    name: "quota",
    summary: "What is left of each agent's quota, and when it resets",
    examples: ["quota", "quota codex --account work --json"],
    define: (quota) =>
      quota.argument("[agent]", "every installed one by default").option("--account <name>", "one of its profiles"),
    run: async (call) => (await import("../quota.ts")).runQuota(call),
  }),
  command<HandoffRequest & TextOptions>({
    name: "handoff",
    summary: "Move a task, or a run's conversation, to another agent with a brief",
    examples: [
      "handoff 12 --to claude",
      "handoff run-7 --to gemini --body 'Now add the tests'",
      "handoff 12 --to claude --dry-run",
    ],
    define: (handoff) =>
      withText(
        handoff.argument("<id>", "a task or a run").option("--to <agent>", "who goes on (required)"),
        "body",
        "a note for a task; for a conversation, what is asked next",
      )
        .option("--dry-run", "only show the brief")
        .option("--no-wake", "move the task, but launch no agent for it"),
    async run({ args: [id], options, answer }) {
      const body = await readText(options, "body");
      const { handoffReply } = await import("../../features/limits/handoff-reply.ts");
      await answer((context) => handoffReply(context, { ...options, id, body }));
    },
  }),
];
