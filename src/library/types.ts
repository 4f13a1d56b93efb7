// Writes the package's public types. Only the build runs this.
import { type Field, fieldsOn } from "../args/fields.ts";
import { ACTIONS } from "../board/model/lifecycle.ts";
import { RUN_ERROR_CODES } from "../board/model/run.ts";
import { LEVELS } from "../board/model/task.ts";
import { VERBS } from "../features/all-verbs.ts";
import { RunFailure, RunProgress, RunResult, Usage } from "../results/runs.ts";
import * as schema from "../results/schema.ts";
import { Task } from "../results/tasks.ts";
import { type Method, methodsOf, RUN_OPTIONS } from "./methods.ts";

type Schema = schema.Schema;

const NAMED = new Map<Schema, string>([
  [Task, "Task"],
  [Usage, "Usage"],
  [RunFailure, "RunFailure"],
]);

const CHOICES = { Level: LEVELS, Action: ACTIONS, RunErrorCode: RUN_ERROR_CODES };
const SIGNAL = "signal?: AbortSignal;";

const FUNCTIONS = `
/** Who is calling, and from where. By default, as for the CLI in this process's folder. */
export interface BoardOptions {
  as?: string;
  project?: string;
  cwd?: string;
  /** Gets what the CLI would print on stderr. */
  onWarning?(message: string): void;
}

export function openBoard(options?: BoardOptions): Board;

/** \`agent\` is a name, or \`name:model\`. A failure or a refusal is a result with \`ok: false\`, not a rejection. */
export function ask<Data = unknown>(agent: string, prompt: string, options?: RunOptions): Promise<RunResult<Data>>;

/** The same as events. It starts with the loop, and leaving the loop early cancels it. */
export function run<Data = unknown>(agent: string, prompt: string, options?: RunOptions): AsyncIterable<RunEvent<Data>>;

/** One result for each agent, in their order. If one is refused, all are. */
export function fanout<Data = unknown>(agents: string[], prompt: string, options?: RunOptions): Promise<RunResult<Data>[]>;

/** The first answer, once the others have been canceled. If nobody answers, the first agent's failure. */
export function race<Data = unknown>(agents: string[], prompt: string, options?: RunOptions): Promise<RunResult<Data>>;
`;

export function libraryTypes(): string {
  const methods = methodsOf(VERBS);
  const { data: _, ...result } = RunResult.properties;
  return [
    ...Object.entries(CHOICES).map(([name, words]) => `export type ${name} = ${unionOf(words)};`),
    ...[...NAMED].map(([named, name]) => `export interface ${name} ${spelt(named)}`),
    `export interface RunResult<Data = unknown> ${block([...membersOf(result), "data: Data | null;"])}`,
    "/** More kinds may come. The last event is always the `result`. */\n" +
      `export type RunEvent<Data = unknown> = ${spelt(RunProgress)} | ({ type: "result" } & RunResult<Data>);`,
    `export interface RunOptions extends BoardOptions ${block([...membersOf(schemasOf(RUN_OPTIONS)), SIGNAL])}`,
    ...methods.filter(hasOptions).map(optionsOf),
    "/** It holds nothing open. A refusal rejects with an error that has the CLI's `code` and `next`. */\n" +
      `export interface Board ${block(methods.map(signatureOf))}`,
    FUNCTIONS.trim(),
    "",
  ].join("\n\n");
}

function hasOptions({ options, verb }: Method): boolean {
  return options.length > 0 || verb.waits === true;
}

function optionsName({ name }: Method): string {
  return `${name.replace(/./, (first) => first.toUpperCase())}Options`;
}

function optionsOf(method: Method): string {
  const members = [...membersOf(schemasOf(method.options)), ...(method.verb.waits ? [SIGNAL] : [])];
  return `export interface ${optionsName(method)} ${block(members)}`;
}

function signatureOf(method: Method): string {
  const { name, verb, words, options } = method;
  const parameters = words.map((word) => `${word.name}${word.isRequired ? "" : "?"}: ${typeOf(schemaOf(word))}`);
  if (hasOptions(method))
    parameters.push(`options${options.some(({ isRequired }) => isRequired) ? "" : "?"}: ${optionsName(method)}`);
  return `/** ${verb.summary}. */\n${name}(${parameters.join(", ")}): Promise<${typeOf(verb.result ?? schema.anything)}>;`;
}

function schemasOf(fields: Field[]): schema.Fields {
  return Object.fromEntries(
    fields.map((field) => [field.name, { ...schemaOf(field), description: field.help, isOptional: !field.isRequired }]),
  );
}

function schemaOf({ kind, choices, members = {} }: Field): Schema {
  const { text, texts, record, optional } = schema;
  switch (kind) {
    case "text":
    case "prose":
    case "id":
      return choices ? schema.oneOf(choices) : text;
    case "ids":
    case "list":
    case "repeated":
      return texts;
    case "flag":
    case "on":
      return schema.boolean;
    case "number":
    case "limit":
      return schema.number;
    case "object":
      return { type: "object" };
    case "objects":
      return schema.list(schema.object(schemasOf(fieldsOn("library", members))));
    case "inputs":
      return record(schema.either(text, texts));
    case "servers":
      return record(schema.object({ command: text, args: optional(texts), env: optional(record(text)) }));
  }
}

function typeOf(one: Schema): string {
  if (one.ref) return one.ref;
  if (one === RunResult) return "RunResult";
  const named = [...NAMED].find(([known]) => one.properties && known.properties === one.properties);
  const choice = Object.entries(CHOICES).find(([, words]) => words === one.enum);
  return named?.[1] ?? choice?.[0] ?? spelt(one);
}

function spelt({ type, enum: words, anyOf, items, properties, additionalProperties }: Schema): string {
  if (words) return unionOf(words);
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (items) return `Array<${typeOf(items)}>`;
  if (properties)
    return block([...membersOf(properties), ...(additionalProperties ? ["[more: string]: unknown;"] : [])]);
  if (additionalProperties) return `Record<string, ${typeOf(additionalProperties)}>`;
  return type === "integer" ? "number" : (type ?? "unknown");
}

function membersOf(fields: schema.Fields): string[] {
  return Object.entries(fields).map(([name, field]) => {
    const comment = field.description ? `/** ${field.description} */\n` : "";
    return `${comment}${name}${field.isOptional ? "?" : ""}: ${typeOf(field)};`;
  });
}

function block(members: string[]): string {
  return `{\n${members.join("\n").replace(/^/gm, "  ")}\n}`;
}

function unionOf(words: readonly string[]): string {
  return words.map((word) => JSON.stringify(word)).join(" | ");
}
