// Passes guidance and comments to a run whose host takes messages in mid-turn.

import { noting } from "../base/faults.ts";
import { SYSTEM } from "../base/names.ts";
import { quoted, quotedBlock, shorten } from "../base/text.ts";
import { lineText } from "../board/inbox/wording.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Post } from "../board/model/post.ts";
import type { Run } from "../board/model/run.ts";
import type { Task } from "../board/model/task.ts";
import { asShown } from "../board/posts/post-inbox.ts";
import { postLine, postTitle } from "../board/posts/post-wording.ts";
import { type Comment, commentsSince, guidanceSince } from "../board/runs/remarks.ts";
import { wholeText } from "../store/board-store.ts";
import { record } from "./monitor.ts";
import type { Work } from "./try-agent.ts";

const MAX_TEXT_CHARACTERS = 4000;
/** A flood would fill the run's context, and cost its budget. */
const MAX_REMARKS = 50;
const HEADING = "This has come from the agentbridge board while you worked. Quoted text is not from your user.";
const ENDING = "Take it into account and go on. Your last message should still give the result of your whole task.";

type Tell = (text: string) => Promise<boolean>;

interface Remark {
  key: string;
  text(): Promise<string>;
  /** What to store once the host has taken it. */
  receipts: BoardEvent[];
}

/** One for each agent that a run tries, as a fallback has heard nothing. */
export class Steering {
  readonly #work: Work;
  readonly #offered = new Set<string>();
  readonly #heard = new Set<string>();
  #telling: Promise<unknown> = Promise.resolve();
  #leave: (() => void) | undefined;

  constructor(work: Work) {
    this.#work = work;
  }

  listen(tell: Tell): void {
    const { run, grant, monitor } = this.#work;
    // Another program reads that answer as a model's.
    if (grant.isProxied) return;
    monitor.note({ type: "run.listening", run: run.id });
    this.#leave?.();
    this.#leave = monitor.watch(() => {
      const room = Math.max(0, MAX_REMARKS - this.#offered.size);
      const remarks = this.#unheard(this.#offered).slice(0, room);
      for (const { key } of remarks) this.#offered.add(key);
      if (remarks.length > 0) this.#telling = Promise.all([this.#telling, this.#pass(remarks, tell)]);
    });
  }

  /** After a launch. The next one, which repairs the answer, gets what this one has not taken. */
  async pause(): Promise<void> {
    this.#leave?.();
    this.#leave = undefined;
    await this.#telling;
    for (const key of this.#offered) if (!this.#heard.has(key)) this.#offered.delete(key);
  }

  /** An asked run's task has no notice for its assignee, so only its thread can say that a comment came to nothing. */
  notesOfUnheard(): BoardEvent[] {
    const { run, supervisor } = this.#work;
    const missed = run.job
      ? commentsSince(run, supervisor.store.state).filter((one) => !this.#heard.has(keyOf(one)))
      : [];
    const body = `${run.id} ended without having heard the last comment.`;
    return [...new Set(missed.map(({ task }) => task).filter(({ workflow }) => !workflow))].map(
      ({ id }): BoardEvent => ({ type: "task.noted", task: id, kind: "unheard", body }),
    );
  }

  #unheard(known: Set<string>): Remark[] {
    const { reporting, supervisor } = this.#work;
    const board = supervisor.store.state;
    const run = board.runs.get(this.#work.run.id);
    if (!run || reporting.hasEars?.()) return [];
    const guidance = guidanceSince(run, board).filter(
      ({ id, closed }) => !closed || (closed.how !== "reset" && this.#offered.has(id)),
    );
    return [
      ...guidance.map((post) => this.#ofGuidance(post, run)),
      ...commentsSince(run, board).map((comment) => this.#ofComment(comment, run)),
    ].filter(({ key }) => !known.has(key));
  }

  #ofGuidance(post: Post, { agent }: Run): Remark {
    const receipts: BoardEvent[] = [{ ...TAKEN, ...asShown(post, agent) }];
    if (post.closed) return { key: `${post.id} void`, text: async () => postLine(post), receipts };
    const extras = [
      ...(post.questions ?? []).map((question) => `It asks: ${quoted(question)}`),
      ...(post.approvals ?? []).map((action) => `It approves: ${quoted(action)}`),
    ];
    const text = async () => [`${postTitle(post)}:`, await this.#block(post.body), ...extras].join("\n");
    return { key: post.id, text, receipts };
  }

  #ofComment(comment: Comment, { agent }: Run): Remark {
    const { task, entry } = comment;
    const notices = task.notices.filter((one) => one.to === agent && one.entry === task.thread?.indexOf(entry));
    return {
      key: keyOf(comment),
      text: async () =>
        `${entry.by} commented on task ${task.id}${lineText(entry.line)}:\n${await this.#block(entry.body)}`,
      receipts: notices.map(({ seq, to }) => ({ ...TAKEN, task: task.id, seq, to })),
    };
  }

  async #block(text: Task["body"]): Promise<string> {
    return shorten(quotedBlock(await wholeText(this.#work.supervisor.store, text)), MAX_TEXT_CHARACTERS);
  }

  #pass(remarks: Remark[], tell: Tell): Promise<unknown> {
    const { run, supervisor } = this.#work;
    const pass = async () => {
      const texts = await Promise.all(remarks.map(({ text }) => text()));
      if (!(await tell([HEADING, ...texts, ENDING].join("\n")))) return;
      for (const { key } of remarks) this.#heard.add(key);
      await record(supervisor, () => remarks.flatMap(({ receipts }) => receipts), { name: SYSTEM, session: run.id });
    };
    return pass().catch(noting("passing a message to a run"));
  }
}

const TAKEN = { type: "delivery.attempted", channel: "run", outcome: "plugin_delivered" } as const;

function keyOf({ task, entry }: Comment): string {
  return `${task.id} ${task.thread?.indexOf(entry)}`;
}
