import { arg } from "../../args/arg.ts";
import { limit, postKey, since, wakeIdle } from "../../args/common.ts";
import { PRIORITIES } from "../../board/model/task.ts";
import { Checkpoint, Checkpoints, Guidance, GuidanceList } from "../../results/posts.ts";
import { UPDATE_TOOL } from "../../verbs/update-tool.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const project = true;
const CLOSED = "also what was withdrawn or replaced, and earlier rounds";
const id = arg.id("the guidance", { isRequired: true });
const aboutTask = (help: string) => arg.id(help, { mcp: { name: "task_id" } });

const GUIDANCE: CommandOffer = {
  heading: "Guidance",
  summary: "Read or acknowledge your guidance, and see who has acknowledged yours",
  examples: ["guidance", "guidance ack", "guidance ack 7", "guidance --all"],
};

const GUIDE_ARGS = {
  to: arg.text("one agent, or all; all by default", {
    placeholder: "name",
    mcp: { name: "target_agent", hint: "All by default" },
  }),
  directive: arg.prose("what to do, up to 512 KiB"),
  replyTo: arg.id("the checkpoint whose blocker it answers and quotes; it goes to that one's author", {
    placeholder: "id",
    hint: "The checkpoint whose blocker this settles",
  }),
  questions: arg.repeated("to be answered in a checkpoint; up to 20", {
    cli: { name: "question" },
  }),
  approvals: arg.repeated("an action that you permit (text only); up to 20", {
    hint: "Actions that you permit",
    cli: { name: "approve" },
  }),
  priority: arg.choice(PRIORITIES, "urgent wakes an idle session; blocker also stops done and review", {
    placeholder: "level",
    hint: "urgent wakes it; blocker also stops its finishing",
  }),
  replaces: arg.ids("the ids of older guidance that this takes the place of", {
    placeholder: "guidance",
  }),
  withdraw: arg.ids("the ids of older guidance to take back; needs no directive", {
    placeholder: "guidance",
  }),
  key: postKey,
  wake: wakeIdle,
};

export const GUIDANCE_VERBS = [
  verb({
    name: "guide",
    summary: "Steer one agent or all of them",
    args: GUIDE_ARGS,
    cli: {
      heading: "Guidance",
      shorthand: ["to", "directive"],
      examples: [
        "guide codex 'Fix the parser first' --question 'Is the cache needed?' --approve 'Delete src/old'",
        "guide all 'Do not push until the release is out' --priority blocker",
        "guide --reply-to 9 'Use the test key'",
        "guide --replaces 7 'Fix the lexer first'",
        "guide --withdraw 7",
      ],
    },
    mcp: {
      name: "write_guidance",
      toolsets: ["advisor"],
      description: "Steer a coding agent, even mid-turn. It cannot see this conversation.",
      unlisted: ["no_wake"],
      project,
    },
    run: lazy(code, "steer"),
  }),
  verb({
    name: "guidance give",
    summary: "Give guidance. With only `withdraw`, the answer is the first that was taken back",
    args: GUIDE_ARGS,
    result: Guidance,
    http: { at: "POST /api/guidance", status: 201 },
    run: lazy(code, "giveGuidance"),
  }),
  verb({
    name: "guidance withdraw",
    summary: "Take guidance back",
    args: { id, wake: wakeIdle },
    words: ["id"],
    result: Guidance,
    http: { at: "POST /api/guidance/{id}/withdraw" },
    run: lazy(code, "withdrawGuidance"),
  }),
  verb({
    name: "guidance list",
    summary: "Read your guidance, and see who has acknowledged yours",
    args: { all: arg.flag("list everyone's, closed or not", { mcp: false }), limit },
    isReadOnly: true,
    cli: GUIDANCE,
    mcp: {
      name: "read_guidance",
      toolsets: ["coder"],
      description: "Read an advisor's guidance.",
    },
    run: lazy(code, "listGuidance"),
  }),
  verb({
    name: "guidance standing",
    summary: "For the person, the guidance that stands. For an agent, what waits for it, or with `given`, its own",
    args: { closed: arg.flag(CLOSED), given: arg.flag("what the caller has given"), limit },
    result: GuidanceList,
    http: { at: "GET /api/guidance", canSeeAll: true },
    run: lazy(code, "listStanding"),
  }),
  verb({
    name: "guidance ack",
    summary: "Acknowledge guidance",
    args: { ids: arg.ids("the ids to acknowledge; all that waits by default", { placeholder: "guidance" }) },
    words: ["ids"],
    cli: GUIDANCE,
    mcp: {
      name: "ack_guidance",
      toolsets: ["coder"],
      description: "Acknowledge guidance, by default all.",
    },
    run: lazy(code, "acknowledgeSome"),
  }),
  verb({
    name: "guidance ack",
    summary: "Acknowledge one piece of guidance",
    args: { id: arg.id("the guidance", { mcp: { name: "task_id" } }) },
    words: ["id"],
    mcp: { ...UPDATE_TOOL, when: ["action", "ack"] },
    run: async (context, { id }) => (await code()).acknowledgeSome(context, { ids: id ? [id] : [] }),
  }),
  verb({
    name: "guidance ack",
    summary: "Acknowledge guidance",
    args: { id },
    words: ["id"],
    result: Guidance,
    http: { at: "POST /api/guidance/{id}/ack" },
    run: lazy(code, "acknowledgeOne"),
  }),
  verb({
    name: "checkpoint",
    summary: "Tell the advisor where you stand, and get any guidance that waits",
    args: {
      summary: arg.prose("what happened (required)", { isNeeded: true }),
      findings: arg.prose("what was found"),
      next: arg.prose("what is next"),
      blocker: arg.prose("what blocks you; this reaches the advisor", {
        hint: "Only if you cannot go on",
      }),
      tags: arg.list("up to 20", { placeholder: "tags" }),
      answers: arg.repeated("starts with the number of the advisor's question; up to 20", {
        hint: "Such as 12.1: Yes",
        cli: { name: "answer" },
      }),
      task: aboutTask("the task that it is about; by default the one that you hold"),
      wake: { ...wakeIdle, mcp: false },
    },
    result: Checkpoint,
    cli: {
      heading: "Guidance",
      shorthand: ["summary"],
      examples: [
        "checkpoint 'Tests pass' --next 'Commit' --tags test --task 12",
        "checkpoint 'Cannot deploy' --blocker 'No staging key' --answer '12.1: The cache is needed'",
      ],
    },
    mcp: {
      name: "write_checkpoint",
      toolsets: ["coder"],
      description: "Report to an advisor, once told that one is there.",
    },
    http: { at: "POST /api/checkpoints", summary: "Report progress, or a blocker", status: 201 },
    run: lazy(code, "writeCheckpoint"),
  }),
  verb({
    name: "checkpoints",
    summary: "The latest checkpoints of this round",
    args: {
      limit,
      since,
      tags: arg.list("only those with all of these tags", { placeholder: "tags", http: false }),
      agent: arg.text("only this agent's", { placeholder: "agent" }),
      task: aboutTask("only those about this task"),
      all: arg.flag("earlier rounds too", { hint: "Closed rounds too", http: { name: "closed", help: CLOSED } }),
    },
    result: Checkpoints,
    isReadOnly: true,
    cli: {
      heading: "Guidance",
      examples: ["checkpoints --limit 5", "checkpoints --agent codex --since 2h --tags test"],
    },
    mcp: {
      name: "read_checkpoints",
      toolsets: ["advisor"],
      description: "Read the coding agents' latest reports.",
      project,
    },
    http: { at: "GET /api/checkpoints", summary: "This round's checkpoints, oldest first", canSeeAll: true },
    run: lazy(code, "listCheckpoints"),
  }),
  verb({
    name: "overview",
    summary: "Each agent's state and last checkpoint, and who has acknowledged what",
    isReadOnly: true,
    cli: { heading: "Guidance", examples: ["overview"] },
    mcp: {
      name: "get_bridge_status",
      toolsets: ["advisor"],
      description: "To advise, start here: agents, blockers and acknowledgements.",
      project,
    },
    run: lazy(code, "showOverview"),
  }),
  verb({
    name: "reset",
    summary: "Close this round of guidance and checkpoints; the history stays",
    cli: { heading: "Guidance", examples: ["reset"] },
    mcp: {
      name: "reset_bridge",
      toolsets: ["advisor"],
      description: "Close this round of guidance and checkpoints.",
      project,
    },
    run: lazy(code, "closeRound"),
  }),
];
