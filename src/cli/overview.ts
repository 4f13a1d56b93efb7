// The help that is about more than one command. It is laid out for 80 columns.
import wrap from "wrap-ansi";
import { type Command, commandNamed, GLOBAL_OPTIONS, placeholderOf } from "./commands.ts";
import { ALL_TOPICS, CHOOSING, EVERYDAY, type Section, sectionsOf } from "./topics.ts";

const COLUMNS = 80;
const INDENT = 20;

const LEAD = `Usage: agentbridge [COMMAND] [--as NAME] [--project NAME] [--json]
One task board for all your coding agents. Alone, it shows what needs you.`;
const EXIT_CODES = "Exit codes: 0 done, 1 failed, 2 bad input, 3 not found, 4 conflict,\n5 not allowed, 124 timed out.";

export function shortHelp(commands: Command[]): string {
  const everyday = Object.entries(EVERYDAY).map(([heading, forms]) =>
    listOf(
      heading,
      forms.map((form) => [form, commandNamed(form.split(" ")[0], commands)?.summary ?? ""]),
    ),
  );
  const topics = ALL_TOPICS.map(({ name, about }): Row => [`help ${name}`, about]);
  return [LEAD, ...everyday, listOf("More, with help COMMAND, help --all, or by topic", topics)].join("\n\n");
}

export function wholeHelp(commands: Command[]): string {
  const options = GLOBAL_OPTIONS.map(
    (option): Row => [`--${option.name} ${placeholderOf(option)?.toUpperCase() ?? ""}`, option.help ?? ""],
  );
  return [
    LEAD,
    listOf("Options", [...options, ["-V, --version", "print the version"], ["-h, --help", "explain a command"]]),
    ...sectionsOf(commands).map(commandList),
    listOf("Help", [["help", "Explain a command or a topic; with --all, list every command"]]),
    EXIT_CODES,
  ].join("\n\n");
}

/** Undefined if there is no such topic. */
export function topicHelp(name: string, commands: Command[]): string | undefined {
  if (name === CHOOSING.name) return CHOOSING.text;
  const section = sectionsOf(commands).find((one) => one.name === name);
  return section && `${commandList(section)}\n\nFor options and examples: agentbridge help COMMAND`;
}

type Row = [term: string, text: string];

function commandList({ heading, commands }: Section): string {
  return listOf(
    heading,
    commands.map(({ name, summary }) => [name, summary]),
  );
}

function listOf(heading: string, rows: Row[]): string {
  const lines = rows.map(
    ([term, text]) =>
      `  ${term} `.padEnd(INDENT) + wrap(text, COLUMNS - INDENT).replaceAll("\n", `\n${" ".repeat(INDENT)}`),
  );
  return [`${heading}:`, ...lines].join("\n");
}
