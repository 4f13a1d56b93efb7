// A verb is plain data, with code that is loaded when it runs. It is on each face that it names.

import type { Args, Face, Values } from "../args/arg.ts";
import type { BridgeError } from "../base/errors.ts";
import type { Context, ViewOptions } from "../context/context.ts";
import type { Reply } from "../replies/reply.ts";
import type { Schema } from "../results/schema.ts";

export interface Verb<Of extends Args = Args, Json = unknown> {
  /** As it is typed. Verbs that share their first word are the actions of one command, and the first is its default. */
  name: string;
  summary: string;
  args?: Of;
  /** The arguments that go by their place: after the command, in a route's path, or as a method's parameters. */
  words?: readonly NoInfer<keyof Of & string>[];
  /** What its JSON is. REST and the library need it. */
  result?: Schema<Json>;
  /** It changes no task. It may still record that the caller has seen one. */
  isReadOnly?: boolean;
  /** It stops work, which has to be possible while the settings have a mistake. */
  stopsWork?: boolean;
  /** It can replace files or end processes. A change to the board only adds to the journal. */
  isDestructive?: boolean;
  /** It starts an agent, which talks to its provider. */
  isOpenWorld?: boolean;
  /** It may take long, and heeds the call's signal. */
  waits?: boolean;
  cli?: CommandOffer;
  mcp?: ToolOffer;
  http?: RouteOffer;
  /** The name of its method on the library's `Board`. */
  library?: string;
  run?: Handler<NoInfer<Values<Of>>, NoInfer<Json>>;
  /** In place of `run` on the command line, where it streams, asks questions or handles signals. */
  inTerminal?(args: NoInfer<Values<Of>>, terminal: Terminal): Promise<void>;
}

export type Handler<Given, Json> = (context: Context, args: Given, call: Call) => Promise<Reply<Json>>;

export interface Call {
  face: Face;
  /** Only the reply's JSON will be read. */
  wantsData: boolean;
  /** Set off when the caller has given up. */
  signal: AbortSignal;
}

/** The reason of a call's signal if its client has gone without canceling it. */
export const HUNG_UP = "hung up";

export interface CommandOffer {
  heading: Heading;
  /** For a command with actions. */
  summary?: string;
  /** What its own help adds to the summary. */
  details?: string;
  /** Without the program's name. */
  examples: string[];
  /** Options that may also be typed without their flag, after the verb's words. The last of them is a text. */
  shorthand?: readonly string[];
  alias?: string;
  isHidden?: boolean;
  /** For a command whose JSON has a form of its own, even for a mistyped flag. */
  refuseAsJson?(error: BridgeError): Promise<void>;
}

/** Each is a topic of the help. */
export type Heading =
  | "Handing out work"
  | "Doing work"
  | "Reading"
  | "Landing changes"
  | "Running agents"
  | "Workflows"
  | "Working past a limit"
  | "Guidance"
  | "Team"
  | "Bringing data in and out"
  | "Installing and checking"
  | "For hosts";

export const TOOLSET_NAMES = ["board", "coder", "advisor", "team", "runs"] as const;
export type Toolset = (typeof TOOLSET_NAMES)[number];

export interface ToolOffer {
  name: string;
  toolsets: readonly Toolset[];
  description: string;
  /** Rare fields, which it takes but leaves out of its schema. The error for a wrong field names them. */
  unlisted?: readonly string[];
  /** Where verbs share a tool: the field and the value that choose this one. The first is chosen by default. */
  when?: readonly [field: string, value: string | true];
  /** For a tool whose verbs leave no default. */
  mustChoose?: boolean;
  /** It takes a `project`. A text is that field's hint. */
  project?: true | string;
  /** Other verbs for which it will do as a next step. */
  standsFor?: readonly string[];
}

export interface RouteOffer {
  /** The method and the path, such as `GET /api/tasks/{id}`. */
  at: string | readonly string[];
  /** If not the verb's. */
  summary?: string;
  status?: 201 | 202;
  /** With `?all`, the caller sees every project. */
  canSeeAll?: boolean;
  /** It is the person's alone, so only the token in the link of `ui` will do. Agents may be given the others, or read them. */
  needsLinkToken?: boolean;
}

export interface GlobalOptions {
  as?: string;
  project?: string;
  json?: boolean;
}

/** One command line, for a verb that prints for itself. */
export interface Terminal {
  options: GlobalOptions;
  /** Whether any argument has named standard input. */
  readsStdin: boolean;
  /** The text of a file, or for `-` of standard input. `name` is what an error calls it. */
  readFile(path: string, name: string): Promise<string>;
  /** Runs an operation as the caller, and prints its reply if it gives one. */
  answer(operation: (context: Context) => Promise<Reply | undefined>, viewOptions?: ViewOptions): Promise<void>;
}

/** Checks a verb's code against its arguments and its result. */
export function verb<Of extends Args = Record<never, never>, Json = unknown>(definition: Verb<Of, Json>): Verb {
  return definition as unknown as Verb;
}

/** A function of a module that is loaded when it is first called. */
export function lazy<Module, Name extends keyof Module>(load: () => Promise<Module>, name: Name): Module[Name] {
  const call = async (...args: unknown[]) => ((await load())[name] as (...args: unknown[]) => unknown)(...args);
  return call as Module[Name];
}

export function commandOfVerb({ name }: Verb): string {
  return name.replace(/ .*/, "");
}

export function actionOf({ name }: Verb): string | undefined {
  return name.split(" ")[1];
}

export function runVerb(verb: Verb, context: Context, args: Record<string, unknown>, call: Call): Promise<Reply> {
  if (!verb.run) throw new Error(`The verb ${verb.name} can only run in a terminal.`);
  return verb.run(context, args, call);
}
