// Words a next step as a call of the tools on offer, since a model with MCP may have no shell.
import { isFlag, isList } from "../args/arg.ts";
import { type Field, fieldsOn } from "../args/fields.ts";
import { commandOf, type Suggestion } from "../base/suggestion.ts";
import { VERBS } from "../features/all-verbs.ts";
import type { Dialect } from "../replies/reply.ts";
import { commandOfVerb, type Verb } from "../verbs/verb.ts";
import { type Tool, toolFields } from "./tools.ts";

export function toolCalls(tools: Tool[]): Dialect {
  return {
    word: (suggestion) => callFor(suggestion, tools) ?? commandOf(suggestion),
    restate: (command) => callFor(suggestionIn(command), tools) ?? command,
  };
}

/** Undefined if no tool can say all that the suggestion does. */
function callFor(suggestion: Suggestion, tools: Tool[]): string | undefined {
  // A command's name alone means its default action.
  const name = VERBS.find((verb) => verb.cli && commandOfVerb(verb) === suggestion.verb)?.name ?? suggestion.verb;
  const offered = tools.flatMap((tool) => tool.verbs.map((verb) => ({ tool, verb })));
  const fitting = [
    ...offered.filter(({ tool, verb }) => verb.name === name && tool.verbs.length === 1),
    ...offered.filter(({ tool, verb }) => verb.name === name && tool.verbs.length > 1),
    ...offered.filter(({ verb }) => verb.mcp?.standsFor?.includes(name)),
  ];
  for (const { tool, verb } of fitting) {
    const args = argumentsFor(suggestion, verb, tool);
    if (args) return Object.keys(args).length === 0 ? tool.name : `${tool.name} ${JSON.stringify(args)}`;
  }
  return undefined;
}

function argumentsFor({ words, options }: Suggestion, verb: Verb, tool: Tool): object | undefined {
  const fields = toolFields(verb);
  const fieldOf = (key: string | undefined) => fields.find((field) => field.key === key);
  const given: [Field | undefined, string[]][] = [];
  const rest = [...words];
  for (let place = 0; rest.length > 0; place++) {
    const field = fieldOf(verb.words?.[place]);
    given.push([field, rest.splice(0, field && isList(field) ? rest.length : 1)]);
  }
  const flags = fieldsOn("cli", verb.args ?? {});
  for (const [flag, value] of Object.entries(options)) {
    const field =
      fieldOf(flags.find(({ name }) => name === flag)?.key) ??
      tool.fields.find(({ key }) => key === flag && key === "project");
    if (value !== undefined) given.push([field, value === true ? [] : [value]]);
  }
  const entries = given.map(([field, values]) => [field?.name, field && asValue(field, values)]);
  if (entries.some(([, value]) => value === undefined)) return undefined;
  return Object.fromEntries([...(verb.mcp?.when ? [verb.mcp.when] : []), ...entries]);
}

function asValue(field: Field, values: string[]): unknown {
  const [value] = values;
  if (isFlag(field)) return value === undefined || undefined;
  if (value === undefined) return undefined;
  if (isList(field)) return values;
  if (field.kind === "number" || field.kind === "limit") return Number.isNaN(Number(value)) ? undefined : Number(value);
  return !field.choices || field.choices.includes(value) ? value : undefined;
}

/** Reads a command that one of our own sentences names, such as an error's. */
function suggestionIn(command: string): Suggestion {
  const bare = (word: string) => word.replace(/^["']|["']$/g, "");
  const [head = "", ...flags] = command.split(" --");
  const [, first = "", ...words] = head.split(" ").map(bare);
  const isAction = VERBS.some(({ name, cli }) => cli && name === `${first} ${words[0]}`);
  const options = flags
    .map((flag) => flag.split(/ (.*)/s))
    .map(([name, value]) => [name, value === undefined || bare(value)]);
  return { verb: isAction ? `${first} ${words.shift()}` : first, words, options: Object.fromEntries(options) };
}
