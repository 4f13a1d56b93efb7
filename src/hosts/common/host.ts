export type Env = Record<string, string | undefined>;

/** All that we know of one program that hosts an agent. */
export interface Host {
  name: string;
  /** What its program is called, if not by that name. */
  programs?: string[];
  /** With this, setup, doctor and each run ask its program for its version. */
  releases?: Releases;
  /** Whether a command runs inside this host, by the variables that it sets. */
  marks?(env: Env): boolean;
  /** The variable that holds its id for the session. */
  sessionVariable?: string;
  /** Where a subagent has an id of its own: the variable and the `_meta` key that hold its session's. They come first. */
  parentSession?: { variable: string; mcpKey: string };
  /** Set if its shell commands carry no marker, so that only the processes above them tell. */
  isUnmarked?: true;
  /** Set if its app also has a terminal for the person, which runs below the same program. */
  isEditor?: true;
  oneOff?: OneOffSigns;
  /** The variable that holds its process id, where one process is one window. */
  pidVariable?: string;
  /** Set if the process that starts its hooks also runs its turns. With this subcommand, it does so for many windows. */
  sharedServer?: string;
  /** What it sets for one session only. A process that we launch must not inherit these. */
  sessionMarkers?: string[];
  /** The variables that it keeps from all that it starts, and that other hosts' runs may need. */
  withholds?: string[];
  /** Its `clientInfo.name` over MCP. */
  client?: RegExp;
  /** The key in a tool call's `_meta` that holds its id for the session. */
  mcpSessionKey?: string;
  /** Where it keeps the user's settings: the folder under the home folder, and the variable that moves it. */
  settings?: { folder: string; variable?: string };
  /** Set if it can keep several logins, each in a folder of its own. */
  profiles?: Profiles;
  /** The arguments with which its program opens a run's conversation in a window. `isBefore` is asked of its version. */
  reopen?(conversation: string, isBefore: (version: string) => boolean): string[];
  hook?: HookDialect;
  /** How a session that sits idle is woken. */
  waker?: Waker;
}

export interface Releases {
  /** Any before this one is refused. */
  oldest: string;
  /** A command that installs the newest. */
  upgrade: string;
  /** Finds the version in what `--version` prints, so that a wrapper's own is not taken for it. By default, the first. */
  printed?: RegExp;
}

/** How to tell that it was started for one answer, and not as a window. */
interface OneOffSigns {
  /** Any of these on its command line. */
  flags?: string[];
  commands?: string[];
  /** Set if it opens no window on a pipe, except with these flags. */
  needsTerminal?: { unless: string[] };
  /** What a hook's input and variables tell. It is asked unless the command line can be read. */
  says?(input: Record<string, unknown>, env: Env): boolean;
}

export interface Profiles {
  /** The variable that names the folder. */
  variable: string;
  /** The arguments with which its program logs in. */
  login: string[];
  /** Variables that it would use in place of the folder's login. */
  overrides?: string[];
}

/** When in a session a hook runs. At `wake`, the session's bell has rung. */
export const MOMENTS = ["start", "prompt", "before-tool", "tool", "stop", "wake", "end"] as const;
export type Moment = (typeof MOMENTS)[number];

export interface HookCall {
  /** The host's own name for the event. */
  event: string;
  moment: Moment | "other";
  session: string;
  cwd?: string;
  /** A new process, and so not the continuation of a window that had the same process id. */
  isNewWindow: boolean;
  /** The model has lost what it was told before. */
  isContextNew: boolean;
  /** The host has forgotten which files it was asked to watch. */
  isWatchLost?: boolean;
  /** Nothing may be printed: the model would not get it, or a stop would be held back twice. */
  isMuted: boolean;
  /** It says nothing of what the session itself is doing, which may be sitting idle. */
  isSubagent?: boolean;
  /** The turn ends with a question to the person. */
  hasAsked?: boolean;
  /** Where the host keeps the conversation. */
  transcript?: string;
}

export interface HookDialect {
  /** Undefined if the input is not one of this host's hook calls. `moment` is what the hook line says, if it does. */
  parse(input: Record<string, unknown>, moment: Moment | undefined): HookCall | undefined;
  /** Set if an open session cannot be told anything: says so, and what to do instead. */
  deafness?: string;
  /** Tells its calls from Claude Code's, for the plugin that both load. */
  isOwn?(input: Record<string, unknown>): boolean;
  /** Whether another host is running this one's hooks. */
  isBorrowed?(input: Record<string, unknown>, env: Env): boolean;
  /** Asked only when there is `text` for the model, or, as a session starts or loses it, a `bell` file for the host to watch. */
  reply(call: HookCall, news: { text?: string; bell?: string }): HookReply;
  /** Absent where no hook comes before an edit. */
  edits?: EditDialect;
  /** Set if a turn can end without a hook, and the transcript tells of that. */
  transcript?: Transcript;
}

export interface Transcript {
  /** Whether a file is named as that session's transcript is. */
  isOf(fileName: string, session: string): boolean;
  /** When the last turn ended, going by the last entries. Undefined if it has not, or they do not say. */
  ending(entries: unknown[]): string | undefined;
}

interface EditDialect {
  /** The host's tools that change files. */
  tools: string[];
  /** The moment at which `reply` can warn the model about an edit, if there is one. */
  warnsAt?: "before-tool" | "tool";
  refuse(call: HookCall, reason: string): HookReply;
}

export interface HookReply {
  /** Printed as JSON. */
  stdout?: unknown;
  stderr?: string;
  exitCode?: number;
}

export type Waker = {
  /** A few words for the person. */
  title: string;
  /** What must be so before it works. */
  caveat?: string;
} & (
  | { kind: "bell" }
  /** Runs the host's program. `session` is always a UUID. */
  | { kind: "command"; args(session: string): string[] }
);

export function programsOf({ name, programs = [name] }: Host): string[] {
  return programs;
}

export function valueAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === "string" && found !== "" ? found : undefined;
}

/** A session's id comes from the data folder, and goes on a command line only in this form. */
export function isUuid(id: string | undefined): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(id ?? "");
}
