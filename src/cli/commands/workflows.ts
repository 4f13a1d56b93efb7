import { Argument, type Command } from "commander";
import { choice, command, limitOption, numberUpTo, repeatedOption } from "../command.ts";
import { withText } from "../text-option.ts";
import type { WorkflowOptions } from "../workflows.ts";

const faces = () => import("../workflows.ts");

function withStartOptions(base: Command): Command {
  return withText(base, "task", "what is to be done, for {{task}}")
    .option("--dry-run", "check it and show its steps, but start nothing")
    .option("--detach", "return at once; the result comes to your inbox")
    .addOption(choice("--contract-format <format>", "how structured results stand in prompts", ["json", "toon"]))
    .option("--snapshots", "take a snapshot before each step that may write")
    .option("--auto-rollback", "save the work tree first, and say how to go back if it fails");
}

export const WORKFLOW_COMMANDS = [
  command<WorkflowOptions>({
    name: "workflow",
    summary: "Run a file of steps as tasks on the board, or list, show, resume or cancel workflows",
    examples: [
      "workflow run review --task 'Add a retry' --input implementer=codex --input reviewer=claude",
      "workflow run feature.yaml --task 'Add a retry' --dry-run",
      "workflow show 12",
      "workflow resume 12",
    ],
    define: (workflow) =>
      withStartOptions(
        workflow
          .addArgument(new Argument("[action]", "list by default").choices(["list", "run", "show", "resume", "cancel"]))
          .argument("[file]", "for run, a name or a file; otherwise a workflow's id"),
      )
        .addOption(repeatedOption("--input <name=value>", "may be repeated, also for the items of a list"))
        .option("--all", "for list: every project")
        .option("--full", "for show: every step, and the whole result")
        .addOption(limitOption()),
    run: async (call) => (await faces()).runWorkflow(call),
  }),
  command<WorkflowOptions>({
    name: "pipeline",
    summary: "Plan, implement, test, review and revise, each by the agent of your choice",
    examples: [
      "pipeline 'Add a retry' --planner claude --implementer codex --reviewer claude --confirm-plan -- npm test",
    ],
    define: (pipeline) =>
      withStartOptions(
        pipeline
          .argument("[words...]", "the task, unless --task gives it; then, after --, a command that tests the work")
          .option("--planner <agent>", "by default, the route of the phase plan")
          .option("--implementer <agent>", "by default, the route of the phase implement")
          .option("--reviewer <agent>", "by default, the route of the phase review")
          .option("--finisher <agent>", "adds a last editing pass")
          .option("--max-revisions <n>", "2 by default", numberUpTo(50))
          .option("--confirm-plan", "wait for your approval of the plan"),
      ),
    run: async (call) => (await faces()).runPipeline(call),
  }),
  command<WorkflowOptions>({
    name: "fix",
    summary: "Have an agent mend what makes a command fail, with a snapshot to go back to",
    examples: ["fix codex -- npm test", "fix claude --max-attempts 5 --task 'Do not change the tests' -- cargo test"],
    define: (fix) =>
      withStartOptions(
        fix
          .argument("<agent>", "such as codex, or codex:MODEL")
          .argument("<words...>", "the command, after --")
          .option("--max-attempts <n>", "3 by default", numberUpTo(50)),
      ).option("--no-auto-rollback", "take no snapshot first"),
    run: async (call) => (await faces()).runFix(call),
  }),
  command<WorkflowOptions>({
    name: "ensemble",
    summary: "Ask several agents, then have them vote, or a judge decide",
    examples: [
      "ensemble claude,codex,gemini 'Why does the build fail?'",
      "ensemble codex,gemini 'Name the module' --judge claude",
    ],
    define: (ensemble) =>
      withStartOptions(
        ensemble
          .argument("<agents>", "with commas between")
          .argument("[prompt]", "unless --task gives it")
          .option("--judge <agent>", "writes the final answer, in place of a vote"),
      ),
    run: async (call) => (await faces()).runEnsemble(call),
  }),
];
