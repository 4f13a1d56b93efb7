import type { Argument, Command, Option } from "commander";
import { oneLine, shorten } from "../../base/text.ts";
import { candidates, type FoundFile, type Topic } from "../../features/constitution/candidates.ts";

type Kind = Topic | "files" | "commands";

/** A value's kind follows from its placeholder, as in `--body-file <path>`. */
const BY_PLACEHOLDER: Record<string, Kind> = {
  path: "files",
  file: "files",
  folder: "files",
  id: "open tasks",
  host: "hosts",
  agent: "agents",
  agents: "agents",
  command: "commands",
};

/** For a `<name>`, it follows from the flag or the command that takes it. */
const NAME_OF: Record<string, Kind> = {
  as: "agents",
  to: "agents",
  agent: "agents",
  reviewer: "agents",
  agents: "agents",
  join: "agents",
  wake: "agents",
  project: "projects",
};

const MAX_CANDIDATES = 200;
/** Bash puts a candidate on the command line unquoted, and a sandboxed agent can write anything into the board. */
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}._-]+$/u;

/** The line `files`, or the line `words` and then one `word<Tab>description` a line. Released scripts rely on this. */
export async function suggest(program: Command, words: string[]): Promise<string> {
  const last = words.at(-1) ?? "";
  const [, flag, typed = last] = /^(--[^=]+)=(.*)$/.exec(last) ?? [];
  const { command, option, position } = follow(program, [...words.slice(0, -1), ...(flag ? [flag] : [])]);

  const wantsFlag = !flag && typed.startsWith("-");
  const slot = option ?? argumentAt(command, position);
  const found = wantsFlag ? flagsOf(command) : await valuesFor(slot, command, program);
  if (found === "files") return found;
  const lines = found
    .filter(({ word }) => word.startsWith(typed) && PLAIN_WORD.test(word))
    .slice(0, MAX_CANDIDATES)
    .map(({ word, description = "" }) => `${flag ? `${flag}=` : ""}${word}\t${shorten(oneLine(description), 80)}`);
  return ["words", ...lines].join("\n");
}

/** Where the finished words leave off: in which command, after how many arguments, and after which flag. */
function follow(program: Command, words: string[]): { command: Command; option?: Option; position: number } {
  let command = program;
  let option: Option | undefined;
  let position = 0;
  for (const word of words) {
    if (option && !(option.variadic && word.startsWith("-"))) {
      if (!option.variadic) option = undefined;
    } else if (word.startsWith("-")) {
      option = command.options.find(({ long, required }) => required && long === word);
    } else {
      const named = position === 0 && visibleCommands(command).find((other) => other.name() === word);
      if (named) command = named;
      else position++;
    }
  }
  return { command, option, position };
}

function argumentAt({ registeredArguments, commands }: Command, position: number): Argument | Kind | undefined {
  if (commands.length > 0) return position === 0 ? "commands" : undefined;
  return registeredArguments.find(({ variadic }, index) => index === position || (variadic && index < position));
}

async function valuesFor(
  slot: Option | Argument | Kind | undefined,
  command: Command,
  program: Command,
): Promise<FoundFile[] | "files"> {
  if (typeof slot === "object" && slot.argChoices) return slot.argChoices.map((word) => ({ word }));
  const kind = typeof slot === "object" ? kindOf(slot, command) : slot;
  if (kind === undefined) return [];
  if (kind === "files") return kind;
  if (kind !== "commands") return candidates(kind, process.env, process.cwd());
  return visibleCommands(command.commands.length > 0 ? command : program).map((other) => ({
    word: other.name(),
    description: other.summary() || other.description(),
  }));
}

function kindOf(slot: Option | Argument, command: Command): Kind | undefined {
  const isOption = "flags" in slot;
  const placeholder = (isOption ? (/<(\w+)/.exec(slot.flags)?.[1] ?? "") : slot.name()).replace(/s$/, "");
  if (placeholder === "name") return NAME_OF[(isOption ? slot : command).name()];
  return placeholder === "id" && command.name() === "reopen" ? "closed tasks" : BY_PLACEHOLDER[placeholder];
}

function flagsOf(command: Command): FoundFile[] {
  const options = command.createHelp().visibleOptions(command);
  return options.map(({ long = "", description }) => ({ word: long, description }));
}

function visibleCommands(command: Command): Command[] {
  return command.createHelp().visibleCommands(command);
}
