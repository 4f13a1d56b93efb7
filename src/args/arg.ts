// A verb's argument, as plain data. Each face derives its flag, field or parameter from it.

export const FACES = ["cli", "mcp", "http", "library"] as const;
export type Face = (typeof FACES)[number];

/** All that may differ from face to face. */
export interface Form {
  /** If not the key, spelt as the face spells names. */
  name?: string;
  help?: string;
  /** What a model is told of it. Every conversation pays for this, so most have none. */
  hint?: string;
  /** Stands for the value in the help. Completion goes by it too. */
  placeholder?: string;
  short?: string;
  isRequired?: boolean;
  /** Required, but on the command line the verb itself says so, with better advice than a parser has. */
  isNeeded?: boolean;
  default?: string | number;
  choices?: readonly string[];
  least?: number;
  most?: number;
  isWhole?: boolean;
  /** The fields of each of a list of objects. */
  members?: Args;
  /** On the command line: a list that takes one word at a time, since other words may follow. */
  isOneWord?: boolean;
  /** On the command line: a text that is all the remaining words. */
  isPhrase?: boolean;
  /** On the command line: a part of its command's `shorthand` that has no flag. */
  isFlagless?: boolean;
  /** On the command line: the words after `--`. */
  isAfterDashes?: boolean;
  /** On the command line: a text that may only come from a file. */
  isFromFile?: boolean;
  /** On the command line: its value may be `-`, for standard input. */
  readsStdin?: boolean;
  /** On the command line: the help of `--no-NAME`, for a flag that may also be left undecided. */
  opposite?: string;
}

/** A face that is `false`, or is not among `only`, does not have it. */
export type Details = Form & { only?: readonly Face[] } & { [Name in Face]?: Form | false };

export interface Arg<Value = unknown> extends Details {
  kind: Kind;
  /** Never set. It only carries the type. */
  value?: Value;
}

interface Kinds {
  text: string;
  /** A long text. The command line also reads it from a file. */
  prose: string;
  /** Models send one as a number as often as not. */
  id: string;
  ids: string[];
  flag: boolean;
  /** A flag that is on unless it is switched off. */
  on: boolean;
  /** On the command line, its items may be separated by commas. */
  list: string[];
  /** A list whose items are taken as they are, commas and all. */
  repeated: string[];
  number: number;
  /** How many items to give. Text is capped by default, and data is whole. */
  limit: number;
  object: Record<string, unknown>;
  objects: Record<string, unknown>[];
  /** A workflow's, each with one or more values. */
  inputs: Record<string, string[]>;
  servers: Record<string, { command: string; args?: string[]; env?: Record<string, string> }>;
}

export type Kind = keyof Kinds;
export type Args = Record<string, Arg>;

type Always = { isRequired: true } | { default: string | number } | { kind: "on" };
type ValueOf<Of> = Of extends { value?: infer Value } ? Value : never;

/** What a verb is given for these. */
export type Values<Of extends Args> = {
  [Key in keyof Of as Of[Key] extends Always ? Key : never]: ValueOf<Of[Key]>;
} & { [Key in keyof Of as Of[Key] extends Always ? never : Key]?: ValueOf<Of[Key]> };

type None = Record<never, never>;

function ofKind<Name extends Kind>(kind: Name) {
  return <const More extends Details = None>(help: string, more?: More) =>
    ({ kind, help, ...more }) as Arg<Kinds[Name]> & { kind: Name } & NoInfer<More>;
}

export const arg = {
  text: ofKind("text"),
  prose: ofKind("prose"),
  id: ofKind("id"),
  ids: ofKind("ids"),
  flag: ofKind("flag"),
  on: ofKind("on"),
  list: ofKind("list"),
  repeated: ofKind("repeated"),
  number: ofKind("number"),
  limit: ofKind("limit"),
  object: ofKind("object"),
  objects: ofKind("objects"),
  inputs: ofKind("inputs"),
  servers: ofKind("servers"),
  choice: <const Word extends string, const More extends Details = None>(
    choices: readonly Word[],
    help: string,
    more?: More,
  ) => ({ kind: "text", help, choices, ...more }) as Arg<Word> & NoInfer<More>,
};

export function isList({ kind }: Arg): boolean {
  return kind === "list" || kind === "ids" || kind === "repeated";
}

export function isFlag({ kind }: Arg): boolean {
  return kind === "flag" || kind === "on";
}
