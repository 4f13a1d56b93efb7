// A task's change on the screen: an overview, a page for each file, and the check's log. It stays at the round that it
// was read in, whatever is handed in meanwhile.
import { oneLine } from "../../base/text.ts";
import type { Task } from "../../board/model/task.ts";
import { roundOf } from "../../board/tasks/calls.ts";
import type { Context } from "../../context/context.ts";
import { inProjectOf } from "../../context/project-of.ts";
import { textOf } from "../../features/items/read.ts";
import { change } from "../../features/tasks/change.ts";
import { type Offer, textField } from "../offers/offer.ts";
import type { Pane } from "../parts/draw.tsx";
import { bold, type Line, plain, quiet } from "../parts/lines.ts";
import { type FilePatch, parseFile } from "./patch.ts";
import { endOf, logRows, overviewRows, type Reading, readReview } from "./reading.ts";
import { type Comment, fileRows, type Row } from "./rows.ts";

export async function openReview(id: string, since: number | undefined, everywhere: Context): Promise<Review> {
  return new Review(await readReview(id, since, await inProjectOf(everywhere, id)));
}

/** The columns that the cursor takes, and the rows that stay in sight around it. */
const [MARK, AROUND] = [2, 3];

export class Review {
  readonly reading: Reading;
  #comments: Comment[] = [];
  #latestRound: number;
  /** 0 is the overview. The files follow, and then the log. */
  #page = 0;
  readonly #visited = new Set<number>();
  readonly #patches = new Map<number, FilePatch>();
  #rows: Row[] = [];
  #cursor = 0;
  #top = 0;
  #size = { width: 74, height: 20 };

  constructor(reading: Reading) {
    this.reading = reading;
    this.#latestRound = reading.round;
    this.#turnTo(0);
  }

  /** Takes in the task's comments, and whether it has been handed in again. */
  async follow(task: Task, context: Context): Promise<void> {
    this.#latestRound = roundOf(task);
    const entries = (task.thread ?? []).flatMap(({ by, body, line }) => (line ? [{ by, body, line }] : []));
    if (entries.length === this.#comments.length) return;
    const comments = [];
    for (const entry of entries) comments.push({ ...entry, body: await textOf(context, entry.body) });
    this.#comments = comments;
    this.#layOut();
  }

  /** Handles a key that only changes the person's place. Returns whether it was one. */
  press(key: string, distance: number | undefined): boolean {
    const { files } = this.reading.diff;
    const turn = { n: 1, right: 1, tab: 1, p: -1, left: -1, backtab: -1 }[key];
    const target = this.#rows[this.#cursor]?.page;
    if (distance) this.#move(distance);
    else if (turn) this.#turnTo((this.#page + turn + files.length + 2) % (files.length + 2));
    else if (key === "]" || key === "[") this.#jump(key === "]");
    else if (key === "l") this.#turnTo(files.length + 1);
    else if (key === "f" || (key === "escape" && this.#page > 0)) this.#turnTo(0);
    else if (key === "enter") {
      if (target) this.#turnTo(target);
    } else return false;
    return true;
  }

  get height(): number {
    return this.#size.height;
  }

  get hints(): [key: string, what: string][] {
    const { earlier, diff } = this.reading;
    const hints: [string, string][] = [this.#page === 0 ? ["Enter", "open"] : ["n p", "file"]];
    if (earlier) hints.unshift(["s", diff.since ? "all" : `since ${earlier}`]);
    if (this.#latestRound !== this.reading.round) hints.unshift(["v", `read round ${this.#latestRound}`]);
    return [...hints, ["l", "log"]];
  }

  /** For the line under the cursor. It is stored at once, and reaches the author with the verdict. */
  get commentOffer(): Offer | undefined {
    const { id, round, diff } = this.reading;
    const [file, code] = [diff.files[this.#page - 1], this.#rows[this.#cursor]?.code];
    if (!file || !code) return undefined;
    const side = code.sign === "-" ? ("old" as const) : undefined;
    const place = { at: `${file.path}:${code.number}`, side, since: diff.since ?? undefined, round };
    const where = `${side ? "former line" : "line"} ${code.number} of ${oneLine(file.path)}`;
    return {
      key: "c",
      verb: "comment",
      title: `Comment on ${where}, in round ${round} of task ${id}`,
      fields: [textField("Comment")],
      async submit({ body }, everywhere) {
        await change(await inProjectOf(everywhere, id), { action: "comment", id, body, ...place, wake: true });
        return `Commented on ${where}.`;
      },
    };
  }

  /** The width and the height are those of its text. */
  pane(width: number, height: number): Omit<Pane, "height"> {
    const { id, round, diff } = this.reading;
    const isResized = width - MARK !== this.#size.width;
    this.#size = { width: width - MARK, height };
    if (isResized) this.#layOut();
    const around = Math.min(AROUND, (height - 1) >> 1);
    const top = Math.max(Math.min(this.#top, this.#cursor - around), this.#cursor + around - height + 1);
    this.#top = Math.max(0, Math.min(top, this.#rows.length - height));
    const lines = this.#rows
      .slice(this.#top, this.#top + height)
      .map((row, index) => [this.#top + index === this.#cursor ? bold("› ", "accent") : plain("  "), ...row.line()]);
    const file = diff.files[this.#page - 1];
    const title: Line = [
      quiet(`Task ${id}${round > 0 ? `, round ${round}` : ""}${diff.since ? ` since ${diff.since}` : ""} `),
      this.#latestRound === round ? plain("") : bold(`(round ${this.#latestRound} has come since) `, "bad"),
      bold(file ? endOf(file, width >> 1) : this.#page === 0 ? "Changes" : "The check's log"),
    ];
    const below = this.#rows.length - this.#top - height;
    const note = [file ? `${this.#page}/${diff.files.length}` : [], below > 0 ? `↓ ${below}` : []].flat().join("  ");
    return { title, note, lines };
  }

  /** Beside it, on a wide screen. Those that have been opened are dim. */
  filesPane(width: number, height: number): Omit<Pane, "height"> {
    const { files } = this.reading.diff;
    const top = Math.max(0, Math.min(this.#page - (height >> 1), files.length - height));
    const lines = files.slice(top, top + height).map((file, index): Line => {
      const [page, name] = [top + index + 1, endOf(file, width - MARK)];
      if (page === this.#page) return [bold("› ", "accent"), bold(name)];
      const tone = file.role === "test" || file.role === "check" ? "attention" : undefined;
      return [plain("  "), { text: name, tone, isDim: this.#visited.has(page) }];
    });
    return { title: [bold("Files")], lines };
  }

  /** From the end of a file, it goes on to the next. */
  #move(distance: number): void {
    const last = this.#rows.length - 1;
    const isInFiles = this.#page > 0 && this.#page <= this.reading.diff.files.length;
    const isOnward = distance > 0 && Number.isFinite(distance) && this.#cursor === last;
    if (isOnward && isInFiles && this.#page < this.reading.diff.files.length) this.#turnTo(this.#page + 1);
    else this.#cursor = Math.max(0, Math.min(last, this.#cursor + distance));
  }

  #jump(isDown: boolean): void {
    const stop = isDown
      ? this.#rows.findIndex(({ isStop }, index) => isStop && index > this.#cursor)
      : this.#rows.findLastIndex(({ isStop }, index) => isStop && index < this.#cursor);
    if (stop >= 0) this.#cursor = stop;
  }

  #turnTo(page: number): void {
    const left = this.#page;
    this.#page = page;
    this.#visited.add(page);
    this.#rows = this.#rowsOf(page);
    const start = this.#rows.findIndex((row) => (page === 0 && left > 0 ? row.page === left : row.isStop));
    // A log says how it has ended at its end.
    this.#cursor = page > this.reading.diff.files.length ? this.#rows.length - 1 : Math.max(0, start);
    this.#top = 0;
  }

  /** The cursor stays on its line. */
  #layOut(): void {
    const { code, page } = this.#rows[this.#cursor] ?? {};
    this.#rows = this.#rowsOf(this.#page);
    const same = code || page ? this.#rows.findIndex((row) => row.code === code && row.page === page) : -1;
    this.#cursor = same >= 0 ? same : Math.min(this.#cursor, this.#rows.length - 1);
  }

  #rowsOf(page: number): Row[] {
    const { reading } = this;
    const { width } = this.#size;
    if (page === 0) return overviewRows(reading, this.#comments, width);
    const file = reading.diff.files[page - 1];
    if (!file) return logRows(reading, width);
    const patch = this.#patches.get(page) ?? parseFile(reading.sections[page - 1] ?? "");
    this.#patches.set(page, patch);
    const comments = this.#comments.filter(({ line }) => line.path === file.path);
    return fileRows(file, patch, comments, width);
  }
}
