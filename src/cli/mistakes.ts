// What is said of a command line that cannot be read. Each names the cause and the next step.
import type { BridgeError } from "../base/errors.ts";
import { badInput, didYouMean } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import { actionOf, type Verb } from "../verbs/verb.ts";
import { type Command, GLOBAL_OPTIONS, type Option, optionsOf, wordsOf } from "./commands.ts";

const MAX_FLAGS_NAMED = 12;

export function noCommand(): BridgeError {
  return badInput("No command was given.", seeHelp());
}

export function unknownAction(word: string, command: Command): BridgeError {
  const actions = command.verbs.flatMap((verb) => actionOf(verb) ?? []);
  const hint = command.name === "setup" ? "A host goes after --agent. " : "";
  return badInput(
    `${command.name} has no action ${quoted(word, 60)}. Choose from: ${actions.join(", ")}.`,
    hint + seeHelp(command),
  );
}

export function unknownOption(typed: string, command: Command | undefined): BridgeError {
  const flags = [...new Set(command?.verbs.flatMap(optionsOf).map(({ name }) => `--${name}`))];
  const flag = /^--[a-z][a-z-]*(?==|$)/.exec(typed)?.[0];
  const all = [...flags, ...GLOBAL_OPTIONS.map(({ name }) => `--${name}`)];
  if (flag && all.includes(flag)) return badInput(`${flag} takes no value.`, seeHelp(command));
  const message = `Unknown option ${quoted(flag ?? typed, 60)}.${flag ? didYouMean(flag.slice(0, 64), all) : ""}`;
  return badInput(
    message,
    (flag ? flagHint(flags, command) : "A text that starts with a dash goes last, after --. ") + seeHelp(command),
  );
}

function flagHint(flags: string[], command: Command | undefined): string {
  if (command?.name === "workflow") return "A workflow's own inputs are given as --input NAME=VALUE. ";
  return flags.length > 0 && flags.length <= MAX_FLAGS_NAMED ? `It takes ${flags.join(", ")}. ` : "";
}

export function strayOption(name: string, verb: Verb, command: Command): BridgeError {
  const takers = command.verbs.filter((other) => optionsOf(other).some((option) => option.name === name));
  const hint = `It goes with ${takers.map((other) => other.name).join(" or ")}. `;
  return badInput(`${verb.name} has no option --${name}.`, hint + seeHelp(command));
}

export function noValue({ name }: Option, command: Command | undefined): BridgeError {
  return badInput(`--${name} has no value.`, seeHelp(command));
}

export function missing(what: string, verb: Verb, command: Command): BridgeError {
  return badInput(`${verb.name} needs ${what}.`, exampleOf(verb, command) + seeHelp(command));
}

export function tooManyWords(words: string[], verb: Verb, command: Command): BridgeError {
  const hint = surplusHint(words, verb, command);
  return badInput(`There are too many arguments for ${verb.name}.`, hint + seeHelp(command));
}

function surplusHint(words: string[], verb: Verb, command: Command): string {
  if (words.some((word) => /^--[a-z-]+$/.test(word))) return "Options go before --. ";
  const [only = ""] = words.length === 1 ? words : [];
  const takesNoId = verb.name === command.name && wordsOf(verb).length === 0;
  if (takesNoId && /^\d{1,15}$/.test(only)) return `To read one task, run \`agentbridge show ${only}\`. `;
  const takesText = Object.values(verb.args ?? {}).some(({ kind }) => kind === "text" || kind === "prose");
  const hint = takesText && words.length + wordsOf(verb).length > 1 ? "A text of several words needs quotes. " : "";
  return hint + exampleOf(verb, command);
}

export function givenTwice(word: string, { name }: Option, command: Command): BridgeError {
  return badInput(
    `${quoted(word, 60)} stands in the place of --${name}, which was given too.`,
    `Leave one of them out. A text of several words needs quotes. ${seeHelp(command)}`,
  );
}

export function idForText(word: string, { name, isFlagless }: Option, verb: Verb): BridgeError {
  return badInput(
    `${quoted(word, 60)} looks like an id, where ${verb.name} takes a text.`,
    isFlagless ? "Say in words what is to be done." : `If it is the text, give it after --${name}.`,
  );
}

function exampleOf({ name }: Verb, { examples }: Command): string {
  const example = examples.find((line) => line.startsWith(name));
  return example ? `For example: \`agentbridge ${example}\`. ` : "";
}

export function seeHelp(command?: { name: string }): string {
  return `Run \`agentbridge ${command ? `${command.name} ` : ""}--help\`.`;
}
