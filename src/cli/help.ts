// The help, which commander lays out. Only `--help` loads it.
import { Argument, Command as Layout, Option as Line } from "commander";
import type { Field } from "../args/fields.ts";
import { actionOf, HEADINGS, type Verb } from "../verbs/verb.ts";
import { type Command, GLOBAL_OPTIONS, optionsOf, placeholderOf, takesMany, takesRest, wordsOf } from "./commands.ts";

const TOUR = [
  "send --to codex --subject 'Add a retry to the upload client'",
  "inbox --as codex",
  "claim 1 --as codex",
  "done 1 --as codex --result 'Added, with a test'",
  "wait 1",
];

const EXIT_CODES = "Exit codes: 0 done, 1 failed, 2 bad input, 3 not found, 4 conflict, 5 not allowed, 124 timed out.";

export function overallHelp(commands: Command[]): string {
  const program = new Layout("agentbridge")
    .description("One task board for all your coding agents. Installed as both agentbridge and bridge.")
    .version(VERSION)
    .helpCommand("help [command]", "Explain a command")
    .configureHelp({ subcommandTerm: (command) => command.name() });
  for (const option of GLOBAL_OPTIONS) program.addOption(lineOf(option, option.help));
  for (const { name, summary, heading, isHidden } of commands.toSorted((a, b) => rankOf(a) - rankOf(b)))
    program.command(name, { hidden: isHidden }).helpGroup(`${heading}:`).summary(summary);
  return `${program.helpInformation()}\n${examplesOf(TOUR)}\n\n${EXIT_CODES}`;
}

function rankOf({ heading }: Command): number {
  return HEADINGS.indexOf(heading);
}

export function helpOf({ name, alias, summary, details, examples, verbs }: Command): string {
  const layout = new Layout("agentbridge").command(name).description(details ? `${summary}.\n${details}` : summary);
  if (alias) layout.alias(alias);
  const hasActions = verbs.length > 1;
  if (hasActions) {
    const usual = actionOf(verbs[0]);
    const actions = verbs.flatMap((verb) => actionOf(verb) ?? []);
    layout.addArgument(new Argument("[action]", usual ? `${usual} by default` : verbs[1]?.summary).choices(actions));
  }
  const words = merged(verbs, wordsOf, (_, place) => String(place));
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
