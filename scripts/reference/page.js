// The text of docs/reference.md.
import { someTask } from "../../src/args/common.ts";
import { WHOLE_PROGRAM } from "../../src/cli/all-commands.ts";
import { commandsOf, GLOBAL_OPTIONS, optionsOf, placeholderOf, takesMany, takesRest } from "../../src/cli/commands.ts";
import { placesOf } from "../../src/cli/help.ts";
import { sectionsOf } from "../../src/cli/topics.ts";

/** An option that so many commands have is explained once. */
const SHARED_BY = 3;
/** A command that has all of another's options says so, if they are at least so many. */
const MANY_OPTIONS = 8;

/** The page's first lines say what these say. */
const PLAIN_IDS = ["the task", someTask.help];

const LEAD = `# Reference

<!-- \`node scripts/reference.js\` writes this page from the tables of verbs. Do not edit it. -->

Every command, with its arguments. [Commands](commands.md) has what holds for all of them: who may do what, names, projects, JSON and exit codes.
\`agentbridge help COMMAND\` adds examples.

An \`ID\` is a task's unless it is explained, and \`[ID]\` may be left out where only one task fits. An option that is marked with † has a twin,
\`--NAME-file PATH\`, which reads the text from a file. As that path, or in the place of such a \`TEXT\`, \`-\` is stdin.`;

export function referencePage() {
  const sections = sectionsOf(commandsOf(WHOLE_PROGRAM.verbs));
  const verbs = sections.flatMap(({ commands }) => commands.flatMap((command) => command.verbs));
  const shared = sharedAmong(verbs);
  const contents = sections.map(({ heading, commands }) => `- ${heading}: ${commands.map(linkTo).join(", ")}`);
  const commandText = (command) => [
    `### ${command.name}`,
    prose([`${command.summary}.`, command.details, command.alias && `Also named \`${command.alias}\`.`]),
    ...command.verbs.flatMap((verb) => verbText(verb, command, verbs.slice(0, verbs.indexOf(verb)), shared)),
  ];
  const blocks = [
    LEAD,
    contents.join("\n"),
    ...sections.flatMap(({ heading, commands }) => [`## ${heading}`, ...commands.flatMap(commandText)]),
    "## Shared options",
    "Every command takes these, before or after its name:",
    GLOBAL_OPTIONS.map(optionLine).join("\n"),
    "These mean the same wherever a command lists them as shared:",
    [...shared.keys()]
      .sort()
      .map((name) => shared.get(name))
      .join("\n"),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** The commonest explanation of each option that many have, by its name. */
function sharedAmong(verbs) {
  const uses = new Map();
  for (const option of verbs.flatMap(listedOptions)) {
    const line = optionLine(option);
    uses.set(line, { name: option.name, times: (uses.get(line)?.times ?? 0) + 1 });
  }
  const common = [...uses].filter(([, { times }]) => times >= SHARED_BY).sort(([, a], [, b]) => a.times - b.times);
  return new Map(common.map(([line, { name }]) => [name, line]));
}

function verbText(verb, command, earlier, shared) {
  const places = placesOf(verb);
  const options = listedOptions(verb);
  const lines = options.map(optionLine);
  const [model] = earlier
    .map((other) => ({ name: other.name, lines: listedOptions(other).map(optionLine) }))
    .filter((other) => other.lines.length >= MANY_OPTIONS && other.lines.every((line) => lines.includes(line)))
    .sort((a, b) => b.lines.length - a.lines.length);
  const own = options.filter((option) => !model?.lines.includes(optionLine(option)));
  const placeOf = (option) => places.find(({ key }) => key === option.key);
  const common = own.filter((option) => !placeOf(option) && shared.get(option.name) === optionLine(option));
  const words = places.filter((word) => !options.some(({ key }) => key === word.key) && !PLAIN_IDS.includes(word.help));
  const withPlace = (option) =>
    optionLine(option).replace("- ", placeOf(option) ? `- \`${nameOf(placeOf(option))}\` or ` : "- ");
  const hasActions = command.verbs.length > 1;
  const isDefault = hasActions && verb === command.verbs[0] && verb.name !== command.name;
  const usage = `\`${["agentbridge", verb.name, ...places.map(termOf)].join(" ")}\``;
  const list = [
    ...words.map((word) => `- \`${nameOf(word)}\`: ${helpOf(word)}`),
    ...own.filter((option) => !common.includes(option)).map(withPlace),
    ...(model ? [`- The options of \`${model.name}\``] : []),
    ...(common.length > 0
      ? [`- [Shared](#shared-options): ${common.map(({ name }) => `\`--${name}\``).join(", ")}`]
      : []),
  ];
  return [
    hasActions ? `${usage}${isDefault ? " (the default)" : ""}: ${prose([verb.summary])}.` : usage,
    list.join("\n"),
  ];
}

function listedOptions(verb) {
  return optionsOf(verb).filter(({ form, isFromFile }) => form !== "file" || isFromFile);
}

function optionLine(option) {
  const placeholder = placeholderOf(option);
  const value = placeholder ? ` ${placeholder.toUpperCase()}${takesMany(option) ? "…" : ""}` : "";
  const twin = option.kind === "prose" && !option.isFromFile ? "†" : "";
  const required = option.isRequired ? " (required)" : "";
  return `- \`${option.short ? `-${option.short}, ` : ""}--${option.name}${value}\`${twin}: ${helpOf(option)}${required}`;
}

function helpOf({ help, choices, least = 0, most, default: usual }) {
  const facts = [
    help,
    choices && `one of ${choices.map((word) => `\`${word}\``).join(", ")}`,
    most !== undefined && `${least} to ${most.toLocaleString("en-US")}`,
    usual !== undefined && `${usual} by default`,
  ];
  return prose([facts.filter(Boolean).join("; ")]);
}

function nameOf({ placeholder, name }) {
  return (placeholder ?? name).toUpperCase();
}

function termOf(word) {
  const term = `${word.isAfterDashes ? "-- " : ""}${nameOf(word)}${takesRest(word) ? "…" : ""}`;
  return word.isRequired ? term : `[${term}]`;
}

function linkTo({ name }) {
  return `[${name}](#${name})`;
}

/** The help is plain text, in which a flag or a pattern would be read as Markdown. */
function prose(sentences) {
  const text = sentences.filter(Boolean).join(" ").replaceAll("\n", " ");
  return text.replace(/`[^`]*`|(?<![\w-])--[a-z][a-z-]*|[^\s`]*[*<][^\s`,;]*/g, (piece) =>
    piece.startsWith("`") ? piece : `\`${piece}\``,
  );
}
