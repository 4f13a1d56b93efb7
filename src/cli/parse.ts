import { isFlag } from "../args/arg.ts";
import { type KnownOptions, splitLine } from "../args/tokens.ts";
import { badInput } from "../base/input.ts";
import { actionOf, type GlobalOptions, type Verb } from "../verbs/verb.ts";
import { commandIn } from "./argv.ts";
import {
  type Command,
  commandNamed,
  GLOBAL_OPTIONS,
  type Option,
  optionsOf,
  takesMany,
  takesRest,
  wordsOf,
} from "./commands.ts";
import * as mistake from "./mistakes.ts";

/** An argument as it was typed: a flag has no values. */
export interface Typed {
  option: Option;
  values: string[];
}

export interface Parsed {
  verb: Verb;
  typed: Typed[];
  options: GlobalOptions;
}

/** The line asks for the version, or for the help: of one command, or of all. */
export type Question = { asks: "version" } | { asks: "help"; command?: Command };

interface Tokens {
  flags: Map<string, string[]>;
  words: string[];
  /** How many of the words stood before `--`. */
  beforeDashes: number;
}

export function parse(argv: string[], commands: Command[]): Parsed | Question {
  const name = commandIn(argv);
  if (name === "help") return helpAskedIn(argv.slice(argv.indexOf(name) + 1), commands);
  const command = commandNamed(name, commands);
  if (name !== undefined && !command) throw mistake.unknownCommand(name, commands);
  const known = [...GLOBAL_OPTIONS, ...(command?.verbs.flatMap(optionsOf) ?? [])];
  const tokens = tokensOf(argv, known, command);
  if (tokens === "version") return { asks: "version" };
  if (tokens === "help") return { asks: "help", command };
  if (command) return parsedAs(command, tokens);
  // With no command at all, the help is an answer for a person but not for a program.
  if (tokens.flags.has("json")) throw mistake.noCommand();
  return { asks: "help" };
}

function helpAskedIn(argv: string[], commands: Command[]): Question {
  const name = commandIn(argv);
  const command = commandNamed(name, commands);
  if (name !== undefined && name !== "help" && !command) throw mistake.unknownCommand(name, commands);
  return { asks: "help", command };
}

function tokensOf(args: string[], known: Option[], command: Command | undefined): Tokens | Question["asks"] {
  const options: KnownOptions = {};
  for (const option of known)
    options[option.name] = {
      type: isFlag(option) ? "boolean" : "string",
      ...(option.short && { short: option.short }),
    };
  const tokens = splitLine(args, options);
  const has = (...flags: string[]) =>
    tokens.some((token) => token.kind === "option" && flags.includes(args[token.index] ?? ""));
  if (has("--help", "-h")) return "help";
  if (!command && has("--version", "-V")) return "version";

  const found: Tokens = { flags: new Map(), words: [], beforeDashes: Number.POSITIVE_INFINITY };
  let open: string[] | undefined;
  for (const token of tokens) {
    if (token.kind === "positional") (open ?? found.words).push(token.value);
    else if (token.kind === "option-terminator") [open, found.beforeDashes] = [undefined, found.words.length];
    else {
      const option = known.find(({ name }) => name === token.name);
      if (!option || (isFlag(option) && token.inlineValue))
        throw mistake.unknownOption(args[token.index] ?? "", command);
      if (!isFlag(option) && token.value === undefined) throw mistake.noValue(option, command);
      // An empty shell variable turns `--body $TEXT --no-wake` into a body of "--no-wake", and an agent is launched.
      if (token.value === "--no-wake" && !token.inlineValue) {
        const flag = token.rawName;
        throw badInput(
          `${flag} has no value before --no-wake.`,
          `Give it one, or write ${flag}=--no-wake if that is the text.`,
        );
      }
      const values = [...(found.flags.get(option.name) ?? []), ...(token.value === undefined ? [] : [token.value])];
      found.flags.delete(option.name);
      found.flags.set(option.name, values);
      open = takesMany(option) && !token.inlineValue ? values : undefined;
    }
  }
  return found;
}

function parsedAs(command: Command, { flags, words, beforeDashes }: Tokens): Parsed {
  const hasActions = command.verbs.length > 1;
  const action = hasActions ? words[1] : undefined;
  const verb = action === undefined ? command.verbs[0] : command.verbs.find((one) => actionOf(one) === action);
  if (!verb) throw mistake.unknownAction(action ?? "", command);
  const skipped = action === undefined ? 1 : 2;
  const typed = placed(words.slice(skipped), beforeDashes - skipped, verb, command);

  const own = optionsOf(verb);
  const options: GlobalOptions = {};
  for (const [name, values] of flags) {
    const option = own.find((one) => one.name === name);
    if (option) typed.push({ option, values });
    else if (name === "as" || name === "project") options[name] = values.at(-1);
    else if (name === "json") options.json = true;
    else throw mistake.strayOption(name, verb, command);
  }
  const missing = own.find(({ name, isRequired }) => isRequired && !flags.has(name));
  if (missing) throw mistake.missing(`--${missing.name}`, verb, command);
  return { verb, typed, options };
}

function placed(words: string[], beforeDashes: number, verb: Verb, command: Command): Typed[] {
  const slots = wordsOf(verb);
  const afterDashes = slots.some((slot) => slot.isAfterDashes) ? words.splice(Math.max(beforeDashes, 0)) : [];
  const typed = slots.flatMap((option) => {
    const values = option.isAfterDashes ? afterDashes : words.splice(0, takesRest(option) ? words.length : 1);
    if (values.length === 0 && option.isRequired)
      throw mistake.missing(`<${option.placeholder ?? option.name}>`, verb, command);
    return values.length > 0 ? { option, values } : [];
  });
  if (words.length > 0) throw mistake.tooManyWords(verb, command);
  return typed;
}
