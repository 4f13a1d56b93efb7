import type { Context } from "../../context/context.ts";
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
  /** It shows only once more has been asked for. */
  isRare?: boolean;
  /** What the command line calls it, and so an error may. */
  flag?: string;
}

export interface FormSpec {
  /** It names the very thing that it is about, and so also tells one draft from another. */
  title: string;
  /** What is being decided on. Enter does nothing else until all of it has been on the screen. */
  text?: string;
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
  focus: number;
  hasAll: boolean;
  /** Of its text: the first line to show, and the first that did not fit when it was last drawn. Infinity if all did. */
  reading = { top: 0, next: 0 };
  readonly #all: Input[];

  constructor(spec: FormSpec, draft?: Form) {
    this.spec = spec;
    this.focus = draft?.focus ?? 0;
    this.hasAll = draft?.hasAll ?? !spec.fields.some(({ isRare }) => isRare);
    this.#all = draft
      ? draft.#all
      : spec.fields.map((field) => ({ ...field, before: field.value ?? field.choices?.[0] ?? "", after: "" }));
  }

  /** Those that show. The rare ones come last. */
  get inputs(): Input[] {
    return this.hasAll ? this.#all : this.#all.filter(({ isRare }) => !isRare);
  }

  get values(): Record<string, string> {
    return Object.fromEntries(this.#all.map(({ name, before, after }) => [name, before + after]));
  }

  get hasUnreadText(): boolean {
    return this.spec.text !== undefined && this.reading.next !== Number.POSITIVE_INFINITY;
  }

  /** A refusal, with the form's own names for the flags outside its commands. The fields that it names come into view. */
  takeRefusal(message: string): string {
    const fieldOf = (typed: string) => this.#all.find(({ flag }) => `--${flag}` === typed);
    this.hasAll ||= message.match(/--[a-z-]+/g)?.some(fieldOf) === true;
    return message.replace(/`[^`]*`|--[a-z-]+/g, (typed) => (fieldOf(typed) ? `“${fieldOf(typed)?.label}”` : typed));
  }

  /** Whether Enter submits it, or goes on to the next field. */
  get isAtEnd(): boolean {
    return this.focus >= this.inputs.length - 1;
  }

  /** Goes to the first field that must not stay empty, and returns it. */
  focusMissing(): Input | undefined {
    const missing = this.inputs.find(({ isRequired, before, after }) => isRequired && (before + after).trim() === "");
    if (missing) this.focus = this.inputs.indexOf(missing);
    return missing;
  }

  press(key: Key): void {
    const { length } = this.inputs;
    if (key.name === "ctrl-o" && !this.hasAll) {
      this.hasAll = true;
      this.focus = length;
    }
    if (key.name === "pageup") this.reading = { top: 0, next: 0 };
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
