import type { Context } from "../context/context.ts";
import type { Key } from "./keys.ts";
import { graphemes } from "./lines.ts";

export interface Field {
  name: string;
  label: string;
  value?: string;
  /** Shown while it is empty. */
  hint?: string;
  /** Checked here, as the operation's own advice would be a command line. */
  isRequired?: boolean;
  /** It may have several lines. */
  isLong?: boolean;
  /** It takes an agent's name. */
  isName?: boolean;
  choices?: readonly string[];
  /** Enter does not stop at it. */
  isExtra?: boolean;
}

export interface FormSpec {
  /** Also tells one draft from another. */
  title: string;
  /** What Enter does. */
  verb: string;
  /** With none, it only asks for a confirmation. */
  fields: Field[];
  /** Returns what to tell the person. */
  submit(values: Record<string, string | undefined>, context: Context): Promise<string>;
}

/** A field's text on either side of the caret. */
export interface Input extends Field {
  before: string;
  after: string;
}

/** Enough for any one character, with all that is joined to it. */
const CHARACTER_UNITS = 64;

export class Form {
  readonly spec: FormSpec;
  readonly inputs: Input[];
  focus: number;

  constructor(spec: FormSpec, draft?: Form) {
    this.spec = spec;
    this.focus = draft?.focus ?? 0;
    this.inputs =
      draft?.inputs ??
      spec.fields.map((field) => ({ ...field, before: field.value ?? field.choices?.[0] ?? "", after: "" }));
  }

  get values(): Record<string, string> {
    return Object.fromEntries(this.inputs.map(({ name, before, after }) => [name, before + after]));
  }

  /** Whether Enter submits it, or goes on to the next field. */
  get isAtEnd(): boolean {
    return this.inputs.slice(this.focus + 1).every(({ isExtra }) => isExtra);
  }

  /** Goes to the first field that must not stay empty, and returns it. */
  focusMissing(): Input | undefined {
    const missing = this.inputs.find(({ isRequired, before, after }) => isRequired && (before + after).trim() === "");
    if (missing) this.focus = this.inputs.indexOf(missing);
    return missing;
  }

  press(key: Key): void {
    const { length } = this.inputs;
    const input = this.inputs[this.focus];
    if (!input) return;
    if (["enter", "tab", "down"].includes(key.name)) this.focus = (this.focus + 1) % length;
    else if (["backtab", "up"].includes(key.name)) this.focus = (this.focus + length - 1) % length;
    else if (input.choices) input.before = choose(input.choices, input.before, key);
    else [input.before, input.after] = edit(input, key);
  }
}

function choose(choices: readonly string[], chosen: string, { name }: Key): string {
  const step = name === "left" ? -1 : name === "right" || name === " " ? 1 : 0;
  const byLetter = choices.find((choice) => choice[0] === name);
  return byLetter ?? choices.at((choices.indexOf(chosen) + step) % choices.length) ?? chosen;
}

function edit({ before, after, isLong }: Input, { name, text }: Key): [before: string, after: string] {
  if (text !== undefined) return [before + (isLong ? text : text.replace(/\n+$/, "").replaceAll("\n", " ")), after];
  const last = graphemes(before.slice(-CHARACTER_UNITS)).at(-1) ?? "";
  const next = graphemes(after.slice(0, CHARACTER_UNITS))[0] ?? "";
  const [shorter, later] = [before.slice(0, before.length - last.length), after.slice(next.length)];
  switch (name) {
    case "newline":
      return [isLong ? `${before}\n` : before, after];
    case "backspace":
      return [shorter, after];
    case "delete":
    case "ctrl-d":
      return [before, later];
    case "left":
      return [shorter, last + after];
    case "right":
      return [before + next, later];
    case "home":
    case "ctrl-a":
      return ["", before + after];
    case "end":
    case "ctrl-e":
      return [before + after, ""];
    case "ctrl-w": {
      const words = before.trimEnd();
      return [words.slice(0, Math.max(words.lastIndexOf(" "), words.lastIndexOf("\n")) + 1), after];
    }
    case "ctrl-u":
      return ["", after];
    case "ctrl-k":
      return [before, ""];
    default:
      return [before, after];
  }
}
