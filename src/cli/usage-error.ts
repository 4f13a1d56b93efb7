import type { CommanderError } from "commander";
import type { BridgeError } from "../base/errors.ts";
import { badInput, toName } from "../base/input.ts";
import { oneLine, shorten } from "../base/text.ts";
import { commandIn } from "./argv.ts";
import { flagsOf, type Groups, specOf } from "./program.ts";

const MAX_FLAGS_NAMED = 12;

/** Commands that people expect, and that no likeness of spelling would lead from. */
const GUESSES = new Map([
  ["upgrade", "Pull the repository, and run its installer again."],
  ["list", "Run `agentbridge board`."],
  ["tasks", "Run `agentbridge board`."],
  ["ack", "Run `agentbridge guidance ack`."],
  ["approve", "Run `agentbridge review ID --verdict approve`."],
  ["version", "Run `agentbridge --version`."],
]);

/** Commander's complaint as a sentence, with the next step. */
export function usageError({ code, message }: CommanderError, argv: string[], groups: Groups): BridgeError {
  if (code === "commander.help") return badInput("No known command was given.", "Run `agentbridge --help`.");
  const word = commandIn(argv) ?? "";
  const isUnknown = code === "commander.unknownCommand";
  const guess = isUnknown && GUESSES.get(word);
  if (guess) return badInput(`There is no ${word} command.`, guess);
  const sentence = shorten(oneLine(message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase())), 400);
  const name = isUnknown ? undefined : toName(word);
  return badInput(
    /[.)]$/.test(sentence) ? sentence : `${sentence}.`,
    `${usageHint(code, message, name, groups)}Run \`agentbridge ${name ? `${name} ` : ""}--help\`.`,
  );
}

function usageHint(code: string, message: string, command: string | undefined, groups: Groups): string {
  const spec = specOf(command, groups);
  if (code === "commander.excessArguments") {
    const example = spec?.examples[0];
    const form = example ? `For example: \`agentbridge ${example}\`. ` : "";
    return `A text of several words needs quotes, and most go after an option. ${form}`;
  }
  if (command === "setup" && message.includes("command-argument")) return "A host goes after --agent. ";
  if (code !== "commander.unknownOption") return "";
  if (!/unknown option '--[a-z][a-z-]*['=]/.test(message))
    return "A text that starts with a dash goes last, after --. ";
  if (command === "workflow") return "A workflow's own inputs are given as --input NAME=VALUE. ";
  const flags = flagsOf(spec);
  return flags.length > 0 && flags.length <= MAX_FLAGS_NAMED ? `It takes ${flags.join(", ")}. ` : "";
}
