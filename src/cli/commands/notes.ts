import { Argument } from "commander";
import { PRIORITIES } from "../../board/model/task.ts";
import { choice, command, limitOption } from "../command.ts";
import type { ListOptions } from "../list-limit.ts";
import type { ContextOptions, MemoryOptions, MessageOptions } from "../notes.ts";
import { type TextOptions, withText } from "../text-option.ts";

const faces = () => import("../notes.ts");

export const NOTE_COMMANDS = [
  command<MessageOptions>({
    name: "message",
    summary: "Tell one agent or all of them something that needs no reply",
    examples: ["message --to codex --body 'I am rebasing main'", "message --body 'The staging database is down'"],
    define: (message) =>
      withText(message.option("--to <name>", "one agent, or all; all by default"), "body", "the message, up to 512 KiB")
        .addOption(choice("--priority <level>", "above normal, it wakes an idle session", PRIORITIES))
        .option("--no-wake", "store it, but wake no idle session for it"),
    run: async (call) => (await faces()).runMessage(call),
  }),
  command<ListOptions>({
    name: "messages",
    summary: "Read the messages that you have not seen",
    examples: ["messages", "messages --all"],
    define: (messages) => messages.option("--all", "also those that you have seen or sent").addOption(limitOption()),
    run: async (call) => (await faces()).runMessages(call),
  }),
  command<ListOptions & TextOptions>({
    name: "log",
    summary: "Put a line into the history, which tells nobody; or list those lines",
    examples: ["log --what 'Deployed 1.4 to staging'", "log"],
    define: (log) => withText(log, "what", "what happened, up to 512 KiB").addOption(limitOption()),
    run: async (call) => (await faces()).runLog(call),
  }),
  command<MemoryOptions>({
    name: "memory",
    summary: "The project's conventions and decisions, which each new session is given",
    examples: [
      "memory add 'Use pnpm, never npm'",
      "memory decision 'Keep SQLite' --why 'One file to back up'",
      "memory list",
      "memory remove 7",
    ],
    define: (memory) =>
      withText(
        memory
          .addArgument(new Argument("[action]", "list by default").choices(["list", "add", "decision", "remove"]))
          .argument("[text]", "up to 1,500 characters; for remove, an id"),
        "body",
        "the text, as an option",
      )
        .option("--why <text>", "the reason for it")
        .addOption(limitOption()),
    run: async (call) => (await faces()).runMemory(call),
  }),
  command<ContextOptions>({
    name: "context",
    summary: "Show the project's memory, or add a convention to it",
    examples: ["context", "context --add 'Use pnpm, never npm'"],
    define: (context) =>
      context
        .option("--show", "list it, which is also the default")
        .option("--add <text>", "as memory add")
        .addOption(limitOption()),
    run: async (call) => (await faces()).runContext(call),
  }),
];
