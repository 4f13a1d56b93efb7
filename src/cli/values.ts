// From what was typed to what a verb is given.
import { isFlag } from "../args/arg.ts";
import { fieldsOn, valuesOf } from "../args/fields.ts";
import { badInput } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import { splitList } from "../system/split-list.ts";
import { commandOfVerb, type Verb } from "../verbs/verb.ts";
import type { Option } from "./commands.ts";
import type { Io } from "./io.ts";
import { seeHelp } from "./mistakes.ts";
import type { Parsed } from "./parse.ts";
import type { Typed } from "./place-words.ts";
import { readTextFrom } from "./text-file.ts";

export async function argsOf({ verb, typed, options }: Parsed, io: Io): Promise<Record<string, unknown>> {
  const { args = {} } = verb;
  const fields = fieldsOn("cli", args);
  if (stdinReaders(typed, "-") > 1)
    throw badInput("Standard input can give only one text.", "Give the others as options or as files.");
  const given: Record<string, unknown> = {};
  const files: [name: string, path: string][] = [];
  for (const { option, values } of typed) {
    const { name } = fields.find(({ key }) => key === option.key) ?? option;
    if (option.form === "file") files.push([name, values.at(-1) ?? ""]);
    else given[name] = isFlag(option) ? option.form !== "opposite" : valueFrom(values, option, verb, io.cwd());
  }
  for (const [name, path] of files) {
    if (name in given) throw badInput(`Both --${name} and --${name}-file were given.`, "Leave one of them out.");
    given[name] = await readTextFrom(path, name, io);
  }
  return valuesOf(args, fields, given, { wantsData: options.json === true });
}

/** How many arguments have named standard input in one of these ways. */
export function stdinReaders(typed: Typed[], ...paths: string[]): number {
  return typed
    .flatMap(({ option, values }) => (option.readsStdin ? values : []))
    .filter((value) => paths.includes(value)).length;
}

function valueFrom(values: string[], option: Option, verb: Verb, cwd: string): unknown {
  const isWord = verb.words?.includes(option.key);
  const last = values.at(-1) ?? "";
  const refuse = (wanted: string) =>
    badInput(
      `${isWord ? `The ${option.name}` : `--${option.name}`} cannot be ${quoted(last, 60)}. ${wanted}`,
      seeHelp({ name: commandOfVerb(verb) }),
    );
  switch (option.kind) {
    case "repeated":
      return values;
    case "list":
    case "ids":
      // Among the words, an empty shell variable must be refused, and not mean "all".
      return values.flatMap((value) => (isWord && /^[\s,]*$/.test(value) ? "" : splitList(value, cwd)));
    case "inputs":
      return inputsIn(values, option.name);
    case "number":
    case "limit":
      return numberIn(last, option, refuse);
    default:
      if (option.choices && !option.choices.includes(last)) throw refuse(`Choose from: ${option.choices.join(", ")}.`);
      return option.isPhrase ? values.join(" ") : last;
  }
}

function numberIn(input: string, { least = 0, most, isWhole }: Option, refuse: (wanted: string) => Error): number {
  const value = Number(input);
  // One without limits is checked by its verb, which every face then refuses alike.
  if (most === undefined) return value;
  if ((isWhole ? /^-?\d+$/ : /^-?\d*\.?\d+$/).test(input) && value >= least && value <= most) return value;
  throw refuse(`It must be a ${isWhole ? "whole " : ""}number from ${least} to ${most}.`);
}

function inputsIn(pairs: string[], flag: string): Record<string, string[]> {
  const inputs = new Map<string, string[]>();
  for (const pair of pairs) {
    const [name = "", value] = pair.split(/=(.*)/s);
    if (value === undefined) throw badInput(`--${flag} ${quoted(pair, 80)} has no value.`, "Write it as NAME=VALUE.");
    inputs.set(name, [...(inputs.get(name) ?? []), value]);
  }
  return Object.fromEntries(inputs);
}
