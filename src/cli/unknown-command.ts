import type { BridgeError } from "../base/errors.ts";
import { badInput, didYouMean } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Command } from "./commands.ts";
import { seeHelp } from "./mistakes.ts";
import { TOPIC_NAMES } from "./topics.ts";

const PUT_OFF = "To put a task off, run `agentbridge release ID`.";

/** Commands that people expect, and that no likeness of spelling would lead from. */
const GUESSES = new Map([
  ["upgrade", "Pull the repository, and run its installer again."],
  ["list", "Run `agentbridge board`."],
  ["ls", "Run `agentbridge board`."],
  ["tasks", "Run `agentbridge board`."],
  ["view", "Run `agentbridge show ID`."],
  ["ack", "Run `agentbridge guidance ack`."],
  ["approve", "For a change, run `agentbridge review ID approve`. For a permission, run `agentbridge allow ID`."],
  ["stop", "To stop one task, run `agentbridge cancel ID`. To stop all runs, run `agentbridge pause --now`."],
  [
    "retry",
    "For a task that has failed, run `agentbridge reopen ID`. For one that stands still, run `agentbridge why ID`.",
  ],
  ["config", "The settings are in config.json. `agentbridge doctor` says where that is."],
  ["version", "Run `agentbridge --version`."],
  ["defer", PUT_OFF],
  ["postpone", PUT_OFF],
  ["snooze", PUT_OFF],
  ["block", "To ask the sender, run `agentbridge question`. To wait for other tasks, run `agentbridge depend`."],
]);

/** After `help`, the word may have been meant as a topic too. */
export function unknownCommand(word: string, commands: Command[], isAfterHelp = false): BridgeError {
  const guess = TOPIC_NAMES.includes(word) ? `It is a topic: run \`agentbridge help ${word}\`.` : GUESSES.get(word);
  if (guess) return badInput(`There is no ${word} command.`, guess);
  const names = [...commands.flatMap(({ name, isHidden }) => (isHidden ? [] : name)), "help"];
  const nearest = didYouMean(word.slice(0, 64), isAfterHelp ? [...TOPIC_NAMES, ...names] : names);
  return badInput(`Unknown command${isAfterHelp ? " or topic" : ""} ${quoted(word, 60)}.${nearest}`, seeHelp());
}
