import type { Command } from "commander";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { type Action, TRANSITIONS } from "../../board/model/lifecycle.ts";
import { LEVELS, PRIORITIES } from "../../board/model/task.ts";
import { type ChangeRequest, change } from "../../features/tasks/change.ts";
import type { DependRequest } from "../../features/tasks/depend.ts";
import { type SendRequest, send } from "../../features/tasks/send.ts";
import { changedReply, sentReply } from "../../features/tasks/task-replies.ts";
import { type CommandSpec, choice, command, listOption } from "../command.ts";
import { readText, type TextOptions, withText } from "../text-option.ts";

const NO_WAKE = "store it, but launch no agent for it";

const sendCommand = command<SendRequest & TextOptions>({
  name: "send",
  summary: "Give a task to an agent, or to whoever claims it first",
  examples: [
    "send --to codex --subject 'Add a retry to the upload client'",
    "send --to codex --reviewer claude --priority urgent --subject 'Fix the login loop' --files src/login.ts",
    "send --skill review --after 3,4 --subject 'Review both halves'",
    "send --to codex --subject 'Port the parser' --body-file - <<'EOF'\nText with `backticks` and $dollars arrives as written.\nEOF",
  ],
  define: (send) =>
    withText(
      send
        .option("--subject <text>", "one line, up to 500 characters (required)")
        .option("--to <name>", "the assignee; without one, anyone may claim it"),
      "body",
      "the details, up to 512 KiB",
    )
      .addOption(listOption("--files <paths...>", "up to 1,000 paths that it is about"))
      .addOption(choice("--priority <level>", "normal by default", PRIORITIES))
      .option("--reviewer <name>", "it completes only once this name approves")
      .addOption(choice("--permissions <level>", "for a woken agent; edit by default, or the ceiling if lower", LEVELS))
      .addOption(
        listOption("--after <ids...>", "hold it back until these tasks complete, then deliver it with their results"),
      )
      .option("--skill <name>", "without --to, it goes to the least loaded live agent with this skill")
      .option("--key <text>", "a second send with this key changes nothing")
      .option("--no-wake", NO_WAKE),
  async run({ options, answer }) {
    // An unset shell variable would let the task start at once.
    if (options.after?.length === 0) throw badInput("--after names no task.", "Give an id, or leave it out.");
    const body = await readText(options, "body");
    await answer(async (context) => sentReply(await send(context, { ...options, body }), context));
  },
});

const dependCommand = command<DependRequest>({
  name: "depend",
  summary: "Add to the tasks that a task waits for, or drop some",
  examples: ["depend 12 --after 10,11", "depend 12 --drop 10"],
  define: (depend) =>
    depend
      .argument("<id>", "a task that you sent")
      .addOption(listOption("--after <ids...>", "it also waits for these; only until it is claimed"))
      .addOption(listOption("--drop <ids...>", "it no longer waits for these"))
      .option("--no-wake", NO_WAKE),
  async run({ args: [id], options, answer }) {
    const { depend } = await import("../../features/tasks/depend.ts");
    await answer(async (context) => changedReply(await depend(context, { ...options, id }), "depend", context));
  },
});

type StepOptions = Omit<ChangeRequest, "action" | "id"> & TextOptions & { verdict?: "approve" | "changes" };

function ruleOf(action: Action): string {
  const { who, from } = TRANSITIONS[action];
  return `${who}. When the task is: ${from.join(", ")}.`;
}

/** A command that takes one step of the lifecycle. `id` is `[id]` where it may be left out. */
function step(
  action: Action,
  id: "<id>" | "[id]",
  summary: string,
  examples: string[],
  addOptions?: (command: Command) => unknown,
): CommandSpec {
  return command<StepOptions>({
    name: action,
    summary,
    examples,
    define(command) {
      command.argument(id, id === "[id]" ? "the task; may be left out where only one fits" : "the task");
      const verdict = action === "review" ? `\nWith --verdict: ${ruleOf("approve")}` : "";
      command.description(`${summary}.\nWho: ${ruleOf(action)}${verdict}`);
      addOptions?.(command);
      command.option("--no-wake", NO_WAKE);
    },
    async run({ args: [id], options, answer }) {
      const text = action === "done" ? "result" : "body";
      if (action !== "claim" && id?.trim().includes(" "))
        throw badInput(`${quoted(id, 40)} is not a task id.`, `A text goes after --${text}.`);
      const body = await readText(options, text);
      const request = { ...options, action: options.verdict ?? action, id, body };
      await answer(async (context) => changedReply(await change(context, request), request.action, context));
    },
  });
}

const body = (description: string) => (command: Command) => withText(command, "body", description);

export const SENDER_COMMANDS = [
  sendCommand,
  step(
    "answer",
    "[id]",
    "Answer the assignee's question",
    ["answer 12 --body 'Use the staging database'"],
    body("the answer"),
  ),
  step("cancel", "<id>", "Withdraw an open task", ["cancel 12"], body("why")),
  step("reassign", "<id>", "Give an open task to someone else", ["reassign 12 --to gemini"], (command) =>
    body("why")(command.option("--to <name>", "the new assignee (required)")),
  ),
  step(
    "reopen",
    "<id>",
    "Put a closed task back on the board",
    ["reopen 12 --body 'The test still fails'"],
    body("what is left to do"),
  ),
  dependCommand,
  step("comment", "<id>", "Add to a task's thread", ["comment 12 --body 'See also src/retry.ts'"], body("the comment")),
];

export const ASSIGNEE_COMMANDS = [
  step("claim", "[id]", "Take a task; without an id, the most urgent one", ["claim", "claim 12"]),
  step(
    "question",
    "[id]",
    "Ask the sender, and park the task",
    ["question 12 --body 'Which database?'"],
    body("the question"),
  ),
  step(
    "review",
    "[id]",
    "Ask for a review or, with --verdict, give one as the reviewer",
    [
      "review 12 --body 'Retries three times' --reviewer claude",
      "review 12 --verdict approve",
      "review 12 --verdict changes --body 'Add a test'",
    ],
    (command) =>
      body("what was done, or the reviewer's remarks")(command)
        .option("--reviewer <name>", "who reviews; the sender by default")
        .addOption(choice("--verdict <verdict>", "settles a task that is review_requested", ["approve", "changes"]))
        .option("--force", "approve although the files have changed since they were handed in"),
  ),
  step("done", "[id]", "Finish a task", ["done 12 --result 'Added, with a test' --files src/upload.ts"], (command) =>
    withText(command, "result", "what came of it, up to 512 KiB").addOption(
      listOption("--files <paths...>", "the files that changed"),
    ),
  ),
  step(
    "fail",
    "[id]",
    "Decline a task, or give up on it",
    ["fail 12 --body 'The API has no such endpoint'"],
    body("why"),
  ),
  step("release", "[id]", "Give a claimed task back", ["release 12"], body("how far you got")),
];
