// The verbs as the command line has them.
import { type Arg, arg, isFlag, isList } from "../args/arg.ts";
import { type Field, fieldsOn } from "../args/fields.ts";
import { type CommandOffer, commandOfVerb, type Verb } from "../verbs/verb.ts";

export interface Command extends CommandOffer {
  name: string;
  summary: string;
  /** Its actions, the default first. Most commands have one. */
  verbs: [Verb, ...Verb[]];
}

/** One way of giving an argument. A long text has two, and so has a flag with an opposite. */
export interface Option extends Field {
  form?: "file" | "opposite";
}

const GLOBAL_ARGS: Record<string, Arg> = {
  as: arg.text("act under this name", { placeholder: "name" }),
  project: arg.text("use this project instead of the current folder's", { placeholder: "name" }),
  json: arg.flag("print one JSON value"),
};

export const GLOBAL_OPTIONS: Option[] = fieldsOn("cli", GLOBAL_ARGS);

export function commandsOf(verbs: Verb[]): Command[] {
  const commands = new Map<string, Command>();
  for (const verb of verbs) {
    if (!verb.cli) continue;
    const name = commandOfVerb(verb);
    const known = commands.get(name);
    if (known) known.verbs.push(verb);
    else commands.set(name, { ...verb.cli, name, summary: verb.cli.summary ?? verb.summary, verbs: [verb] });
  }
  return [...commands.values()];
}

export function commandNamed(name: string | undefined, commands: Command[]): Command | undefined {
  return commands.find((command) => command.name === name || (name && command.alias === name));
}

/** The arguments that go by their place, in their order. */
export function wordsOf({ args = {}, words = [] }: Verb): Field[] {
  const fields = fieldsOn("cli", args);
  return words.flatMap((key) => fields.find((field) => field.key === key) ?? []);
}

/** The arguments that may follow those, without their flags. */
export function shorthandOf({ args = {}, cli }: Verb): Field[] {
  const fields = fieldsOn("cli", args);
  return cli?.shorthand?.flatMap((key) => fields.find((field) => field.key === key) ?? []) ?? [];
}

export function optionsOf({ args = {}, words = [] }: Verb): Option[] {
  return fieldsOn("cli", args)
    .filter(({ key, isFlagless }) => !words.includes(key) && !isFlagless)
    .flatMap((field): Option[] => {
      const { kind, name, opposite, isFromFile } = field;
      if (opposite) return [field, { ...field, name: `no-${name}`, help: opposite, form: "opposite" }];
      if (kind !== "prose") return [field];
      const file = { ...field, name: `${name}-file`, placeholder: "path", readsStdin: true, form: "file" } as const;
      return isFromFile ? [file] : [field, { ...file, help: "the same from a text file; - is stdin" }];
    });
}

/** Whether it takes all the words up to the next option. */
export function takesMany(option: Field): boolean {
  return isList(option) && !(option.isOneWord ?? option.kind === "repeated");
}

/** Whether a word takes all that follow it. */
export function takesRest(word: Field): boolean {
  return isList(word) || word.isPhrase === true;
}

const PLACEHOLDERS: Partial<Record<Arg["kind"], string>> = { id: "id", ids: "ids", number: "n", limit: "n" };

/** What stands for an option's value. A flag has none. */
export function placeholderOf(option: Field): string | undefined {
  return isFlag(option) ? undefined : (option.placeholder ?? PLACEHOLDERS[option.kind] ?? "text");
}
