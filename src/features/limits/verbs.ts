import { arg } from "../../args/arg.ts";
import { wake } from "../../args/common.ts";
import { openObject, text } from "../../results/schema.ts";
import { Quotas } from "../../results/team.ts";
import { UPDATE_TOOL } from "../../verbs/update-tool.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const accounts = () => import("./account-handlers.ts");

const heading = "Working past a limit";
const agent = arg.text("such as claude or codex", { isRequired: true });
const name = arg.text("the account's; default is the host's usual folder", { isRequired: true });

const ACCOUNT: CommandOffer = {
  heading,
  summary: "List, add, choose or remove a host's profiles, each with its own login",
  examples: [
    "account add codex work",
    "account add codex work -- --device-auth",
    "account use codex work",
    "account use codex default",
    "account remove codex work --force",
  ],
};

export const LIMIT_VERBS = [
  verb({
    name: "quota",
    summary: "What is left of each agent's quota, and when it resets",
    args: {
      agent: arg.text("every installed one by default"),
      account: arg.text("one of its profiles", { placeholder: "name" }),
      refresh: arg.flag("first ask the hosts that can be asked", { only: ["http"] }),
    },
    words: ["agent"],
    result: Quotas,
    isReadOnly: true,
    isOpenWorld: true,
    cli: { heading, examples: ["quota", "quota codex --account work --json"] },
    mcp: {
      name: "check_quota",
      toolsets: ["runs"],
      description: "What is left of each agent's quota, and when it resets. Unknown is not available.",
    },
    http: {
      at: "GET /api/quota",
      summary: "What is left of each agent's quota, as its host has last published it",
      canSeeAll: true,
    },
    run: lazy(code, "readQuota"),
    inTerminal: lazy(code, "readQuotaHere"),
  }),
  verb({
    name: "handoff",
    summary: "Move a task, or a run's conversation, to another agent with a brief",
    args: {
      id: arg.id("a task or a run", { cli: { isRequired: true }, mcp: { name: "task_id" } }),
      to: arg.text("who goes on (required)", { placeholder: "agent", isNeeded: true }),
      body: arg.prose("a note for a task; for a conversation, what is asked next"),
      dryRun: arg.flag("only show the brief", { mcp: false }),
      wake: { ...wake, cli: { help: "move the task, but launch no agent for it" } },
    },
    words: ["id"],
    result: openObject({ brief: text }),
    cli: {
      heading,
      shorthand: ["to", "body"],
      examples: ["handoff 12 claude", "handoff run-7 gemini 'Now add the tests'", "handoff 12 claude --dry-run"],
    },
    mcp: { ...UPDATE_TOOL, when: ["action", "handoff"] },
    http: {
      at: ["POST /api/tasks/{id}/handoff", "POST /api/runs/{id}/handoff"],
      summary: "Move it to another agent. It gives the task or the new run, with the brief",
    },
    run: lazy(() => import("./handoff-reply.ts"), "handoffReply"),
  }),
  verb({
    name: "account list",
    summary: "List the hosts' profiles",
    args: { agent: arg.text("such as claude or codex") },
    words: ["agent"],
    cli: ACCOUNT,
    run: lazy(accounts, "list"),
  }),
  verb({
    name: "account add",
    summary: "Add a profile, and log in",
    args: {
      agent,
      name,
      more: arg.repeated("after --: more arguments for the host's login command", { placeholder: "login" }),
      login: arg.on("only make the folder"),
    },
    words: ["agent", "name", "more"],
    cli: ACCOUNT,
    run: lazy(accounts, "add"),
  }),
  verb({
    name: "account use",
    summary: "Choose the profile that a host's runs use",
    args: { agent, name },
    words: ["agent", "name"],
    cli: ACCOUNT,
    run: lazy(accounts, "use"),
  }),
  verb({
    name: "account remove",
    summary: "Remove a profile",
    args: { agent, name, force: arg.flag("delete its login and sessions too") },
    words: ["agent", "name"],
    cli: ACCOUNT,
    run: lazy(accounts, "remove"),
  }),
];
