import { type Command, InvalidArgumentError, Option } from "commander";
import type { Context, ViewOptions } from "../context/context.ts";
import type { Reply } from "../replies/reply.ts";
import { splitList } from "./split-list.ts";

export interface GlobalOptions {
  as?: string;
  project?: string;
  json?: boolean;
}

/** One command line, parsed. */
export interface Call<Options> {
  args: (string | undefined)[];
  options: Options & GlobalOptions;
  /** Runs an operation as the caller, and prints its reply. */
  answer(operation: (context: Context) => Promise<Reply | undefined>, viewOptions?: ViewOptions): Promise<void>;
}

export interface CommandSpec<Options = never> {
  name: string;
  alias?: string;
  summary: string;
  /** Without the program's name. */
  examples: string[];
  hidden?: boolean;
  define(command: Command): unknown;
  run(call: Call<Options>): Promise<void>;
}

/** Lets each command name the type of its own options. */
export function command<Options = object>(spec: CommandSpec<Options>): CommandSpec {
  return spec;
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function numberUpTo(most: number, kind: "whole number" | "number" = "whole number"): (input: string) => number {
  return (input) => {
    const isNumber = (kind === "number" ? /^\d*\.?\d+$/ : /^\d+$/).test(input);
    if (isNumber && Number(input) <= most) return Number(input);
    throw new InvalidArgumentError(`It must be a ${kind} from 0 to ${most}.`);
  };
}

export function limitOption(): Option {
  return new Option("--limit <n>", "show at most this many (text lists are capped; JSON is whole)").argParser(
    numberUpTo(1e9),
  );
}

/** A list may be separated by spaces or commas. */
export function listOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((input, earlier: string[] = []) => {
    earlier.push(...splitList(input));
    return earlier;
  });
}

/** An option that may be given several times, each with one text, commas and all. */
export function repeatedOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((input, earlier: string[] = []) => [...earlier, input]);
}
