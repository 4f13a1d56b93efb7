// The help of one command, which commander lays out.
import { Argument, Command as Layout, Option as Line } from "commander";
import type { Field } from "../args/fields.ts";
import { actionOf, type Verb } from "../verbs/verb.ts";
import {
  type Command,
  GLOBAL_OPTIONS,
  optionsOf,
  placeholderOf,
  shorthandOf,
  takesMany,
  takesRest,
  wordsOf,
} from "./commands.ts";

export function helpOf({ name, alias, summary, details, examples, verbs }: Command): string {
  const layout = new Layout("agentbridge").command(name).description(details ? `${summary}.\n${details}` : summary);
  if (alias) layout.alias(alias);
  const hasActions = verbs.length > 1;
  if (hasActions) {
    const usual = actionOf(verbs[0]);
    const actions = verbs.flatMap((verb) => actionOf(verb) ?? []);
    layout.addArgument(new Argument("[action]", usual ? `${usual} by default` : verbs[1]?.summary).choices(actions));
  }
  const words = merged(verbs, placesOf, (_, place) => String(place));
  for (const [place, { field, help }] of words.entries()) {
    // Commander lays out only one that takes the rest.
    const term = `${field.placeholder ?? field.name}${takesRest(field) && place === words.length - 1 ? "..." : ""}`;
    const word = new Argument(field.isRequired && !hasActions ? `<${term}>` : `[${term}]`, help);
    layout.addArgument(field.choices ? word.choices(field.choices) : word);
  }
  for (const { field, help } of merged(verbs, optionsOf, (option) => option.name))
    layout.addOption(lineOf(field, help));
  for (const option of GLOBAL_OPTIONS) layout.addOption(lineOf(option, option.help));
  return `${layout.helpInformation()}\n${examplesOf(examples)}`;
}

/** All that a verb takes without a flag. */
export function placesOf(verb: Verb): Field[] {
  const short = shorthandOf(verb).map((field, place, all) => ({
    ...field,
    placeholder: place === all.length - 1 ? "text" : field.key === "to" ? "agent" : field.name,
    help: field.isFlagless ? field.help : `as --${field.name}${field.kind === "prose" ? "; - is stdin" : ""}`,
  }));
  return [...wordsOf(verb), ...short];
}

/** The fields of all of a command's actions, each once, with the actions that take it. */
function merged(verbs: Verb[], fieldsOf: (verb: Verb) => Field[], idOf: (field: Field, place: number) => string) {
  const all = new Map<string, { field: Field; takers: Map<string, string[]> }>();
  for (const verb of verbs) {
    for (const [place, field] of fieldsOf(verb).entries()) {
      const { help = "" } = field;
      const entry = all.get(idOf(field, place)) ?? { field, takers: new Map<string, string[]>() };
      entry.takers.set(help, [...(entry.takers.get(help) ?? []), actionOf(verb) ?? ""]);
      all.set(idOf(field, place), entry);
    }
  }
  const sentence = ([help, actions]: [string, string[]]) =>
    actions.length === verbs.length || actions.includes("") ? help : `for ${actions.join(", ")}: ${help}`;
  return [...all.values()].map(({ field, takers }) => ({ field, help: [...takers].map(sentence).join("; ") }));
}

function lineOf(option: Field, help: string | undefined): Line {
  const placeholder = placeholderOf(option);
  const value = placeholder ? ` <${placeholder}${takesMany(option) ? "..." : ""}>` : "";
  const line = new Line(`${option.short ? `-${option.short}, ` : ""}--${option.name}${value}`, help);
  if (option.default !== undefined) line.default(option.default);
  return option.choices ? line.choices(option.choices) : line;
}

function examplesOf(lines: string[]): string {
  return `Examples:\n${lines.map((line) => `  agentbridge ${line}`).join("\n")}`;
}
