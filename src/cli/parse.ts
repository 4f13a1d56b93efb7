import { isFlag } from "../args/arg.ts";
import { type KnownOptions, splitLine } from "../args/tokens.ts";
import { badInput } from "../base/input.ts";
import { actionOf, type GlobalOptions, type Verb } from "../verbs/verb.ts";
import { commandIn } from "./argv.ts";
import { type Command, commandNamed, GLOBAL_OPTIONS, type Option, optionsOf, takesMany } from "./commands.ts";
import * as mistake from "./mistakes.ts";
import { placeWords, type Typed } from "./place-words.ts";

export interface Parsed {
  verb: Verb;
  typed: Typed[];
  options: GlobalOptions;
}

/** A line that runs nothing. Help is `about` a command or a topic, or else about all of them. */
export type Question =
  { asks: "version" } | { asks: "help"; about?: string; isAll?: boolean } | { asks: "unknown"; word: string };

interface Tokens {
  flags: Map<string, string[]>;
  words: string[];
  /** How many of the words stood before `--`. */
  beforeDashes: number;
}

export function parse(argv: string[], commands: Command[], alone?: Verb): Parsed | Question {
  const name = commandIn(argv);
  const isAll = argv.includes("--all");
  if (name === "help") return { asks: "help", about: commandIn(argv.slice(argv.indexOf(name) + 1)), isAll };
  const command = commandNamed(name, commands);
  if (name !== undefined && !command) return { asks: "unknown", word: name };
  const known = [...GLOBAL_OPTIONS, ...(command?.verbs.flatMap(optionsOf) ?? [])];
  const tokens = tokensOf(argv, known, command);
  if (tokens === "version") return { asks: "version" };
  if (tokens === "help") return { asks: "help", about: name, isAll };
  if (command) return parsedAs(command, tokens);
  // A program that has left out its command has made a mistake.
  const { flags } = tokens;
  if (!alone || flags.has("json")) throw mistake.noCommand();
  return { verb: alone, typed: [], options: { as: flags.get("as")?.at(-1), project: flags.get("project")?.at(-1) } };
}

function tokensOf(args: string[], known: Option[], command: Command | undefined): Tokens | "help" | "version" {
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
  const own = optionsOf(verb);
  const flagged = own.filter(({ name }) => flags.has(name)).map(({ key }) => key);
  const line = { words: words.slice(skipped), beforeDashes: beforeDashes - skipped, flagged };
  const typed = placeWords(line, verb, command);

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
