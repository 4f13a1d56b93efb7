import { inShort } from "../../base/suggestion.ts";
import { count, oneLine, printable, quoted, quotedBlock, shorten } from "../../base/text.ts";
import { duration } from "../../base/time.ts";
import { CLEAR_LINE, isTerminal, printPiece } from "../../system/print.ts";
import { approvalCommand } from "./replies.ts";
import type { Begun, Progress } from "./start.ts";

const REDRAW_MS = 500;
const MAX_QUESTION_CHARACTERS = 8000;

/** A line on stderr for each thing that happens to a step. A terminal also gets one that says what is under way. */
export class WorkflowProgress {
  readonly #since = new Map<string, number>();
  readonly #isLive = isTerminal(2);
  readonly #timer = this.#isLive ? setInterval(() => this.#write(""), REDRAW_MS) : undefined;
  /** For a program, only what a person has to act on. */
  readonly #isTerse: boolean;

  constructor({ id, graph }: Begun, isForProgram = false) {
    this.#isTerse = isForProgram && !this.#isLive;
    if (!this.#isTerse)
      this.#write(`Workflow ${id}, ${graph.source.spec.name}, has ${count(graph.steps.length, "step")}.\n`);
  }

  show({ step, task, state, detail = "", round = 1 }: Progress): void {
    const since = this.#since.get(step);
    const took = since === undefined ? "" : ` after ${duration(Date.now() - since)}`;
    if (state === "running" || state === "delivered" || state === "approval") this.#since.set(step, Date.now());
    else if (state !== "asking") this.#since.delete(step);
    const words = shorten(oneLine(detail), 200);
    const lines = {
      running: `${step}: running ${words}`,
      delivered: `${step}: sent to ${words}, as task ${task}`,
      approval: `${step}: waits for approval\n${quotedBlock(shorten(detail, MAX_QUESTION_CHARACTERS))}\nRun \`${inShort(approvalCommand(task, round))}\`, or \`changes '…'\` in place of \`approve\`.`,
      asking: `${step}: waits for you to allow or deny something. Run \`agentbridge show ${task}\`.`,
      skipped: `${step}: skipped`,
      completed: `${step}: completed${took}${detail && `. ${oneLine(detail)}`}`,
      failed: `${step}: failed${took}.${detail && ` ${quoted(detail, 200)}`}`,
      again: words,
    };
    if (!this.#isTerse || state === "approval" || state === "asking") this.#write(`${printable(lines[state])}\n`);
  }

  close(): void {
    clearInterval(this.#timer);
    this.#since.clear();
    this.#write("");
  }

  #write(text: string): void {
    const underWay = [...this.#since].map(([step, since]) => `${step} ${duration(Date.now() - since)}`).join(" · ");
    // Steps' names are ASCII, so a character is a column.
    const piece = this.#isLive ? CLEAR_LINE + text + shorten(underWay, (process.stderr.columns || 80) - 1) : text;
    if (piece) void printPiece(2, piece).catch(() => {});
  }
}
