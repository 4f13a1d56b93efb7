// What a key can do to an item. Each opens a form that names the item, and calls one operation.
import { isFlag, isList } from "../../args/arg.ts";
import { type Field as Argument, fieldsOn } from "../../args/fields.ts";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { PRIORITIES } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { VERBS } from "../../features/all-verbs.ts";
import type { Reply } from "../../replies/reply.ts";
import { splitList } from "../../system/split-list.ts";
import { runVerb, type Verb } from "../../verbs/verb.ts";
import type { Field, FormSpec } from "../parts/form.ts";

export interface Offer extends FormSpec {
  key: string;
}

export type Values = Record<string, string | undefined>;

export const PRIORITY: Field = { name: "priority", label: "Priority", choices: PRIORITIES };

/** Without a hint, it is required. */
export function textField(label: string, hint?: string, name = "body"): Field {
  return { name, label, hint, isRequired: !hint, isLong: true };
}

/** A form for a verb: `own`, and then a rare field for each of its other arguments, but for those that are `fixed`. */
export function fieldsFor(verb: string, own: Field[], fixed: string[] = [], values: object = {}): Field[] {
  const others = argumentsOf(verb).filter(({ key }) => !fixed.includes(key) && !own.some(({ name }) => name === key));
  return [...own, ...others.map((argument) => fieldOf(argument, Object(values)[argument.key]))];
}

/** What the verb is given. A field that is empty gives nothing. */
export function requestFor(verb: string, values: Values): { wake: boolean } {
  const given = argumentsOf(verb).flatMap((argument) => {
    const typed = values[argument.key] ?? "";
    return typed.trim() === "" || typed === USUAL ? [] : [[argument.key, valueIn(argument, typed)]];
  });
  return { wake: true, ...Object.fromEntries(given) };
}

const USUAL = "usual";

function argumentsOf(verb: string): Argument[] {
  return fieldsOn("cli", VERBS.find(({ name }) => name === verb)?.args ?? {});
}

function fieldOf(argument: Argument, value: unknown): Field {
  const { key, name, kind, help, choices } = argument;
  const words = kind === "on" ? key : name.replaceAll("-", " ");
  const label = words.replace(/^./, (letter) => letter.toUpperCase());
  const field = { name: key, flag: name, label, isRare: true };
  if (isFlag(argument))
    return { ...field, choices: ["no", "yes"], value: (value ?? kind === "on") === true ? "yes" : "no" };
  const text = value === undefined ? undefined : [value].flat().join(", ");
  if (choices) return { ...field, choices: [USUAL, ...choices], value: text };
  const isLines = kind === "repeated";
  return { ...field, hint: isLines ? `one a line: ${help}` : help, isLong: isLines || kind === "prose", value: text };
}

function valueIn(argument: Argument, typed: string): unknown {
  const { kind, name } = argument;
  if (isFlag(argument)) return typed === "yes" || (kind === "on" ? false : undefined);
  if (kind === "repeated") return typed.split("\n").filter((line) => line.trim() !== "");
  if (isList(argument)) return splitList(typed, process.cwd());
  if (kind !== "number") return kind === "prose" ? typed : typed.trim();
  if (Number.isNaN(Number(typed))) throw badInput(`--${name} cannot be ${quoted(typed, 60)}.`, "Give a number.");
  return Number(typed);
}

/** Runs a verb whose code is not worth loading before it is asked for. */
export async function callVerb(name: string, context: Context, args: Record<string, unknown>): Promise<Reply> {
  const verb = VERBS.find((one) => one.name === name) as Verb;
  return runVerb(verb, context, args, { face: "library", wantsData: false, signal: new AbortController().signal });
}

/** A form with no field. */
export function confirming(
  key: string,
  verb: string,
  title: string,
  act: (context: Context) => Promise<string>,
): Offer {
  return { key, verb, title, fields: [], submit: (_, context) => act(context) };
}

/** What is new belongs to the project of the folder, or to the one that was chosen. */
export function inFolder(context: Context): Context {
  return { ...context, isEverywhere: false };
}

export function sentences({ parts }: Pick<Reply, "parts">): string {
  return parts.filter((part) => typeof part === "string").join(" ");
}
