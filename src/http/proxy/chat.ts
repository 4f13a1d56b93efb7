// A call to a model and its reply, in terms that are neither API's.
import type { Usage } from "../../board/model/usage.ts";
import type { Image } from "../../hosts/launch/launcher.ts";
import type { Failure } from "./failure.ts";

export type Json = Record<string, unknown>;

export interface Chat {
  /** `agent` or `agent/model`. */
  model: string;
  turns: Turn[];
  tools: Tool[];
  /** The reply has to call one of `tools`. */
  mustCall: boolean;
  mayCallSeveral: boolean;
  /** That of a reply which calls no tool. */
  schema?: Json;
  /** With the name that this API has for it. */
  effort?: { parameter: string; value: string };
  maxTokens?: number;
  stops: string[];
  isStream: boolean;
  /** A stream is to end with the usage, where the API makes that a choice. */
  wantsUsage?: boolean;
  /** The parameters that ask for sampling or thinking of a kind that no agent can be told. */
  tuning: string[];
}

export interface Turn {
  role: "system" | "user" | "assistant" | "tool";
  parts: Part[];
  name?: string;
  calls?: ToolCall[];
  /** The id of the call whose result it is. */
  resultOf?: string;
  isError?: boolean;
}

export type Part = string | Image;

export interface Tool {
  name: string;
  description?: string;
  parameters?: Json;
  examples?: unknown[];
  /** The client relies on arguments that fit. */
  isStrict?: boolean;
}

export interface ToolCall {
  id: string;
  name: string;
  arguments: unknown;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  ending: "done" | "calls" | "length" | "stop";
  /** The stop sequence that ended it. */
  stop?: string;
  usage: Usage;
}

/** One API's way of asking and answering. */
export interface Dialect {
  read(body: unknown): Chat;
  whole(chat: Chat, runId: string, reply: Reply): object;
  frames(chat: Chat, runId: string): Frames;
  error(failure: Failure): object;
  model(id: string): object;
  models(ids: string[]): object;
}

/** The server-sent events of one reply. */
export interface Frames {
  start(): string;
  text(piece: string): string;
  /** All of the reply but its text. */
  end(reply: Reply): string;
  error(failure: Failure): string;
  ping: string;
}
