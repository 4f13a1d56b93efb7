import { isFlag } from "../args/arg.ts";
import type { Field } from "../args/fields.ts";
import { oneLine, shorten } from "../base/text.ts";
import { type Completion, candidates, type Topic } from "../features/completion/candidates.ts";
import { actionOf, type Verb } from "../verbs/verb.ts";
import {
  type Command,
  commandNamed,
  commandsOf,
  GLOBAL_OPTIONS,
  optionsOf,
  placeholderOf,
  shorthandOf,
  takesMany,
  takesRest,
  wordsOf,
} from "./commands.ts";
import { ALL_TOPICS } from "./topics.ts";

type Kind = Topic | "files";

/** A value's kind follows from its placeholder, as in `--body-file <path>`. */
const BY_PLACEHOLDER: Record<string, Kind> = {
  path: "files",
  file: "files",
  folder: "files",
  id: "open tasks",
  host: "hosts",
  agent: "agents",
  agents: "agents",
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

/** Where the finished words leave off. */
interface Place {
  /** The words that are no options, the command's name first. */
  words: string[];
  command?: Command;
  /** The option whose value comes next. */
  option?: Field;
}

/** The line `files`, or the line `words` and then one `word<Tab>description` a line. Released scripts rely on this. */
export async function complete(verbs: Verb[], words: string[]): Promise<string> {
  const commands = commandsOf(verbs).filter(({ isHidden }) => !isHidden);
  const last = words.at(-1) ?? "";
  const [, flag, typed = last] = /^(--[^=]+)=(.*)$/.exec(last) ?? [];
  const place = follow([...words.slice(0, -1), ...(flag ? [flag] : [])], commands);
  const found = !flag && typed.startsWith("-") ? flagsAt(place) : await valuesAt(place, commands);
  if (found === "files") return found;
  const lines = found
    .filter(({ word }) => word.startsWith(typed) && PLAIN_WORD.test(word))
    .slice(0, MAX_CANDIDATES)
    .map(({ word, description = "" }) => `${flag ? `${flag}=` : ""}${word}\t${shorten(oneLine(description), 80)}`);
  return ["words", ...lines].join("\n");
}

function follow(typed: string[], commands: Command[]): Place {
  const place: Place = { words: [] };
  for (const word of typed) {
    const { option } = place;
    if (option && !(takesMany(option) && word.startsWith("-"))) place.option = takesMany(option) ? option : undefined;
    else if (word.startsWith("-"))
      place.option = optionsAt(place).find((one) => !isFlag(one) && `--${one.name}` === word);
    else {
      place.words.push(word);
      place.command = commandNamed(place.words[0], commands);
    }
  }
  return place;
}

/** Until an action has been typed, any of them may follow. */
function verbsAt({ command, words }: Place): Verb[] {
  const chosen = command?.verbs.find((verb) => words[1] !== undefined && actionOf(verb) === words[1]);
  return chosen ? [chosen] : (command?.verbs ?? []);
}

function optionsAt(place: Place): Field[] {
  return [...verbsAt(place).flatMap(optionsOf), ...GLOBAL_OPTIONS];
}

function flagsAt(place: Place): Completion[] {
  const helps = new Map(optionsAt(place).map(({ name, help }) => [name, help]));
  if (!place.command) helps.set("version", "print the version");
  if (place.words.join() === "help") helps.set("all", "list every command");
  helps.set("help", "explain it");
  return [...helps].map(([name, description]) => ({ word: `--${name}`, description }));
}

async function valuesAt(place: Place, commands: Command[]): Promise<Completion[] | "files"> {
  const { command, option, words } = place;
  if (option) return valuesOf(option, placeholderOf(option), option.name, command);
  if (words.length === 0 || words.join() === "help") {
    const named = commands.map(({ name, summary }) => ({ word: name, description: summary }));
    const topics = ALL_TOPICS.map(({ name, about }) => ({ word: name, description: about }));
    return [...named, ...(words.length > 0 ? topics : [{ word: "help", description: "Explain a command or a topic" }])];
  }
  if (!command) return [];
  const hasActions = command.verbs.length > 1;
  if (hasActions && words.length === 1)
    return command.verbs.flatMap((verb) =>
      [actionOf(verb) ?? []].flat().map((word) => ({ word, description: verb.summary })),
    );
  const position = words.length - (hasActions ? 2 : 1);
  const slot = verbsAt(place)
    .flatMap((verb) => [...wordsOf(verb), ...shorthandOf(verb).slice(0, -1)])
    .find((word, index) => index === position || (takesRest(word) && index < position));
  return slot ? valuesOf(slot, slot.placeholder ?? slot.name, slot.key === "to" ? "to" : command.name, command) : [];
}

/** `owner` is the flag that takes the value or, for a word, the command. */
async function valuesOf(
  { choices }: Field,
  placeholder = "",
  owner: string,
  command?: Command,
): Promise<Completion[] | "files"> {
  if (choices) return choices.map((word) => ({ word }));
  const single = placeholder.replace(/s$/, "");
  const usual = single === "name" ? NAME_OF[owner] : BY_PLACEHOLDER[single];
  const kind = single === "id" && command?.name === "reopen" ? "closed tasks" : usual;
  if (kind === undefined) return [];
  return kind === "files" ? kind : candidates(kind, process.env, process.cwd());
}
