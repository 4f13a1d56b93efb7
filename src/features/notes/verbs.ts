import { arg } from "../../args/arg.ts";
import { limit, postKey, wakeIdle } from "../../args/common.ts";
import { PRIORITIES } from "../../board/model/task.ts";
import { Message, Messages } from "../../results/posts.ts";
import { openObject, text } from "../../results/schema.ts";
import type { CommandOffer, Verb } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");

const MEMORY: CommandOffer = {
  heading: "Team",
  summary: "The project's conventions and decisions, which each new session is given",
  examples: [
    "memory add 'Use pnpm, never npm'",
    "memory decision 'Keep SQLite' --why 'One file to back up'",
    "memory list",
    "memory remove 7",
  ],
};

function rememberVerb(action: string, kind: "convention" | "decision"): Verb {
  return verb({
    name: `memory ${action}`,
    summary: `Add a ${kind} to the project's memory`,
    args: {
      text: arg.text("up to 1,500 characters"),
      body: arg.prose("the text, as an option"),
      why: arg.text("the reason for it"),
    },
    words: ["text"],
    cli: MEMORY,
    run: async (context, given) => (await code()).addToMemory(context, { ...given, kind }),
  });
}

export const NOTE_VERBS = [
  verb({
    name: "message",
    summary: "Tell one agent or all of them something that needs no reply",
    args: {
      to: arg.text("one agent, or all; all by default", { placeholder: "name" }),
      body: arg.prose("the message, up to 512 KiB", { isNeeded: true }),
      priority: arg.choice(PRIORITIES, "above normal, it wakes an idle session", { placeholder: "level" }),
      replyTo: arg.id("the message that it answers and quotes; it goes to that one's author", { placeholder: "id" }),
      key: postKey,
      wake: wakeIdle,
    },
    result: Message,
    cli: {
      heading: "Team",
      shorthand: ["to", "body"],
      examples: ["message codex 'I am rebasing main'", "message 'The staging database is down'"],
    },
    mcp: {
      name: "send_message",
      toolsets: ["team"],
      description: "Tell one agent, or all (the default), something that needs no reply.",
      project: true,
    },
    http: { at: "POST /api/messages", summary: "Send a message", status: 201 },
    run: lazy(code, "sendMessage"),
  }),
  verb({
    name: "messages",
    summary: "Read the messages that you have not seen",
    args: { all: arg.flag("also those that you have seen or sent", { http: { name: "seen" } }), limit },
    result: Messages,
    isReadOnly: true,
    cli: { heading: "Team", examples: ["messages", "messages --all"] },
    mcp: {
      name: "check_messages",
      toolsets: ["team"],
      description: "Read the messages that you have not seen. `all` adds those you have seen or sent.",
      project: true,
    },
    http: { at: "GET /api/messages", summary: "The messages that the caller has not seen", canSeeAll: true },
    run: lazy(code, "readMessages"),
  }),
  verb({
    name: "show post",
    summary: "Guidance, a checkpoint, a message or a note. That is the caller's receipt for it",
    args: { id: arg.id("the post", { isRequired: true }) },
    words: ["id"],
    result: openObject({ id: text, kind: text, from: text }),
    http: { at: "GET /api/posts/{id}" },
    run: lazy(code, "readPost"),
  }),
  verb({
    name: "log",
    summary: "Put a line into the history, which tells nobody; or list those lines",
    args: { what: arg.prose("what happened, up to 512 KiB"), limit },
    cli: { heading: "Team", shorthand: ["what"], examples: ["log 'Deployed 1.4 to staging'", "log"] },
    mcp: {
      name: "bridge_log",
      toolsets: ["team"],
      description: "Put a line into the history, which tells nobody. Without `what`, lists those lines.",
      project: true,
    },
    run: lazy(code, "useLog"),
  }),
  verb({
    name: "memory list",
    summary: "List the project's memory",
    args: { limit },
    cli: MEMORY,
    run: lazy(code, "useMemory"),
  }),
  rememberVerb("add", "convention"),
  rememberVerb("decision", "decision"),
  verb({
    name: "memory remove",
    summary: "Take an entry out of the project's memory",
    args: { remove: arg.id("an id", { placeholder: "id", isRequired: true }) },
    words: ["remove"],
    cli: MEMORY,
    run: lazy(code, "useMemory"),
  }),
  verb({
    name: "context",
    summary: "Show the project's memory, or add a convention to it",
    args: {
      show: arg.flag("list it, which is also the default", { mcp: false }),
      add: arg.text("as memory add", { hint: "A convention" }),
      decision: arg.text("a decision", { cli: false }),
      why: arg.text("the reason for it", { cli: false }),
      remove: arg.id("an entry", { cli: false }),
      limit,
    },
    cli: { heading: "Team", examples: ["context", "context --add 'Use pnpm, never npm'"] },
    mcp: {
      name: "bridge_context",
      toolsets: ["team"],
      description: "The project's memory, which each new session is given. With no argument, lists it.",
      project: true,
      standsFor: ["memory list"],
    },
    run: lazy(code, "useMemory"),
  }),
];
