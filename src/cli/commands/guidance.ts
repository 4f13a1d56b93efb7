import { Argument } from "commander";
import { PRIORITIES } from "../../board/model/task.ts";
import type { CheckpointFilter } from "../../features/guidance/checkpoints.ts";
import { choice, command, limitOption, listOption, repeatedOption } from "../command.ts";
import type { CheckpointOptions, GuideOptions } from "../guidance.ts";
import type { ListOptions } from "../list-limit.ts";
import { withText } from "../text-option.ts";

const faces = () => import("../guidance.ts");
const NO_WAKE = "store it, but wake no idle session for it";

export const GUIDANCE_COMMANDS = [
  command<GuideOptions>({
    name: "guide",
    summary: "Steer one agent or all of them",
    examples: [
      "guide --to codex --directive 'Fix the parser first' --question 'Is the cache needed?' --approve 'Delete src/old'",
      "guide --to all --priority blocker --directive 'Do not push until the release is out'",
      "guide --replaces 7 --directive 'Fix the lexer first'",
      "guide --withdraw 7",
    ],
    define: (guide) =>
      withText(
        guide.option("--to <name>", "one agent, or all; all by default"),
        "directive",
        "what to do, up to 512 KiB",
      )
        .addOption(repeatedOption("--question <text>", "to be answered in a checkpoint; up to 20 times"))
        .addOption(repeatedOption("--approve <text>", "an action that you permit (text only); up to 20 times"))
        .addOption(
          choice("--priority <level>", "urgent wakes an idle session; blocker also stops done and review", PRIORITIES),
        )
        .addOption(listOption("--replaces <guidance...>", "the ids of older guidance that this takes the place of"))
        .addOption(listOption("--withdraw <guidance...>", "the ids of older guidance to take back; needs no directive"))
        .option("--no-wake", NO_WAKE),
    run: async (call) => (await faces()).runGuide(call),
  }),
  command<ListOptions>({
    name: "guidance",
    summary: "Read or acknowledge your guidance, and see who has acknowledged yours",
    examples: ["guidance", "guidance ack", "guidance ack 7", "guidance --all"],
    define: (guidance) =>
      guidance
        .addArgument(new Argument("[action]", "list by default").choices(["list", "ack"]))
        .argument("[guidance...]", "the ids to acknowledge; all that waits by default")
        .option("--all", "list everyone's, closed or not")
        .addOption(limitOption()),
    run: async (call) => (await faces()).runGuidance(call),
  }),
  command<CheckpointOptions>({
    name: "checkpoint",
    summary: "Tell the advisor where you stand, and get any guidance that waits",
    examples: [
      "checkpoint --summary 'Tests pass' --next 'Commit' --tags test --task 12",
      "checkpoint --summary 'Cannot deploy' --blocker 'No staging key' --answer '12.1: The cache is needed'",
    ],
    define(checkpoint) {
      withText(checkpoint, "summary", "what happened (required)");
      withText(checkpoint, "findings", "what was found");
      withText(checkpoint, "next", "what is next");
      withText(checkpoint, "blocker", "what blocks you; this reaches the advisor")
        .addOption(listOption("--tags <tags...>", "up to 20"))
        .addOption(
          repeatedOption("--answer <text>", "starts with the number of the advisor's question; up to 20 times"),
        )
        .option("--task <id>", "the task that it is about")
        .option("--no-wake", NO_WAKE);
    },
    run: async (call) => (await faces()).runCheckpoint(call),
  }),
  command<CheckpointFilter>({
    name: "checkpoints",
    summary: "The latest checkpoints of this round",
    examples: ["checkpoints --limit 5", "checkpoints --agent codex --since 2h --tags test"],
    define: (checkpoints) =>
      checkpoints
        .addOption(limitOption())
        .option("--since <time>", "an age (30m, 2h, 7d) or an ISO date")
        .addOption(listOption("--tags <tags...>", "only those with all of these tags"))
        .option("--agent <agent>", "only this agent's")
        .option("--task <id>", "only those about this task")
        .option("--all", "earlier rounds too"),
    run: async (call) => (await faces()).runCheckpoints(call),
  }),
  command({
    name: "overview",
    summary: "Each agent's state and last checkpoint, and who has acknowledged what",
    examples: ["overview"],
    define: () => {},
    run: async (call) => (await faces()).runOverview(call),
  }),
  command({
    name: "reset",
    summary: "Close this round of guidance and checkpoints; the history stays",
    examples: ["reset"],
    define: () => {},
    run: async (call) => (await faces()).runReset(call),
  }),
];
