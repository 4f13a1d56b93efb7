import type { Text } from "../../base/text.ts";
import type { Attempt, Notice, Origin, Priority, Task } from "./task.ts";

export const POST_KINDS = ["guidance", "checkpoint", "message", "log", "convention", "decision"] as const;
export type PostKind = (typeof POST_KINDS)[number];

/** As an address: every agent but the author, also one that joins later. */
export const ALL = "all";

/** The fields that may be long, and then stay in the journal. */
export const LONG_FIELDS = ["body", "findings", "next", "blocker", "reason"] as const;

/** What its author decides. Optional fields are left out when empty. */
export interface PostDetails<Words = Text> {
  kind: PostKind;
  project: string | null;
  priority: Priority;
  /** A directive, a checkpoint's summary, or the whole text of any other kind. */
  body: Words;
  /** Of guidance and messages. */
  to?: string;
  questions?: string[];
  approvals?: string[];
  replaces?: string[];
  /** The blocker or the message that it answers, and the start of that. An import may have left the post behind. */
  replyTo?: { post?: string; text: string };
  /** Its author's second post with this key is not stored. */
  key?: string;
  findings?: Words;
  next?: Words;
  blocker?: Words;
  answers?: string[];
  /** The question of each answer. Absent if nothing had been asked. */
  asked?: Question[];
  tags?: string[];
  /** The task that a checkpoint is about. */
  about?: string;
  /** What the bridge itself has to say against a checkpoint. */
  flag?: string;
  /** Why a decision was taken. */
  reason?: Words;
}

export interface Question {
  /** Absent if an import has left that guidance behind. */
  guidance?: string;
  /** Its place among that guidance's questions, from 1. */
  number: number;
  text: string;
}

/** Anything on the board that is not a task. Both take their ids from one counter. */
export interface Post extends PostDetails {
  id: string;
  from: string;
  fromSession?: string;
  createdAt: string;
  /** The commit that made it. */
  seq: number;
  notices: Notice[];
  attempts?: Attempt[];
  receipts?: Receipt[];
  closed?: { how: Closing; by: string; at: string };
  origin?: Origin;
}

export const CLOSINGS = ["replaced", "withdrawn", "reset", "removed"] as const;
export type Closing = (typeof CLOSINGS)[number];

/** A recipient's own command has shown it the post. Guidance is acknowledged only by saying so. */
export interface Receipt {
  name: string;
  seenAt: string;
  acknowledgedAt?: string;
}

/** What notices hang on. */
export type Carrier = Task | Post;

export function isPost(carrier: Carrier): carrier is Post {
  return "kind" in carrier;
}

export function isMemory({ kind }: Pick<Post, "kind">): boolean {
  return kind === "convention" || kind === "decision";
}

export function isAdvice({ kind }: Pick<Post, "kind">): boolean {
  return kind === "guidance" || kind === "checkpoint";
}

export function receiptOf({ receipts }: Post, name: string): Receipt | undefined {
  return receipts?.find((receipt) => receipt.name === name);
}
