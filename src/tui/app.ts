// Keys, the journal and a run's output all lead to one loop, which does one thing at a time and then draws.
import { setTimeout as delay } from "node:timers/promises";
import { type Context, dispatch } from "../context/context.ts";
import { followBoard } from "../features/history/follow-board.ts";
import type { Access } from "./access.ts";
import { compose } from "./compose.ts";
import { type Detail, detailOf } from "./detail.ts";
import { draw } from "./parts/draw.tsx";
import type { Key } from "./parts/keys.ts";
import { quiet } from "./parts/lines.ts";
import type { Target } from "./parts/list.ts";
import { Screen } from "./parts/screen.ts";
import { press } from "./press.ts";
import { RunOutput } from "./run-output.ts";
import { survey } from "./survey.ts";
import type { View } from "./view.ts";

/** A burst of commits or of output is drawn once in this time, and not once for each. */
const BURST_MS = 40;
/** Ages and presence are brought up to date this often, as each time may cost a frame. */
const CLOCK_MS = 14_000;
/** With no session open and no run live, the clock mostly changes ages, which are shown in minutes. */
const DESERTED_CLOCK_MS = 29_000;
/** On a board so large that a look at the clock is dear, the looks are this many times their cost apart, within a limit. */
const CLOCK_SPACING = { factor: 400, mostMs: 120_000 };
/** An operation that takes longer says that it is at work. */
const SLOW_MS = 300;

export class App {
  readonly #view: View;
  readonly #access: Access;
  readonly #screen = new Screen();
  readonly #stop = new AbortController();
  #keys: Key[] = [];
  #stale: "journal" | "clock" | undefined;
  /** The visit that the lists were read in. */
  #context: Context;
  #position: string | null;
  #drawn = "";
  #isDue = true;
  #clockSpacingMs = 0;
  #wake = (): void => {};
  #outputTimer: NodeJS.Timeout | undefined;

  constructor(view: View, access: Access, context: Context) {
    this.#view = view;
    this.#access = access;
    this.#context = context;
    this.#position = context.store.position.id;
  }

  /** Returns once the person has quit, or the terminal has gone. */
  async run(): Promise<void> {
    const stopped = new Promise((resolve) => this.#stop.signal.addEventListener("abort", resolve));
    this.#screen.open({
      onKeys: (keys) => {
        // Not in its turn, as an operation may be waiting for something.
        if (keys.some(({ name }) => name === "ctrl-c")) this.#stop.abort();
        this.#keys = this.#keys.concat(keys);
        this.#poke();
      },
      onResize: () => this.#redraw(),
      onEnd: () => this.#stop.abort(),
    });
    try {
      await Promise.race([stopped, this.#loop(), this.#follow()]);
    } finally {
      this.#stop.abort();
      this.#screen.close();
    }
  }

  #poke(): void {
    this.#isDue = true;
    this.#wake();
  }

  #redraw(): void {
    this.#screen.forget();
    this.#drawn = "";
    this.#poke();
  }

  async #follow(): Promise<void> {
    const { connection } = this.#access;
    let lookedAt = 0;
    for await (const _ of followBoard(connection, this.#stop.signal)) {
      const hasMoved = connection.store.position.id !== this.#position;
      const { team, counts, name } = this.#view.survey;
      const isDeserted = !counts.runs && team.every((mate) => mate.sessions.length === 0 || mate.name === name);
      const pause = Math.max(isDeserted ? DESERTED_CLOCK_MS : CLOCK_MS, this.#clockSpacingMs);
      if (!hasMoved && Date.now() - lookedAt < pause) continue;
      lookedAt = Date.now();
      this.#stale = hasMoved ? "journal" : (this.#stale ?? "clock");
      this.#poke();
      await delay(BURST_MS);
    }
  }

  async #loop(): Promise<void> {
    while (!this.#stop.signal.aborted) {
      if (!this.#isDue) await new Promise<void>((resolve) => (this.#wake = resolve));
      this.#isDue = false;
      // Keys first: they were pressed at the lists that are on the screen, not at those that are about to be.
      for (let key = this.#keys.shift(); key; key = this.#keys.shift()) await this.#press(key);
      const { tab, extra } = this.#view;
      const isExtraDue = this.#stale === "journal" && tab === "extra" && extra?.isLive;
      if (this.#stale) await this.#read();
      if (isExtraDue) await this.#readExtra();
      await this.#readDetail();
      this.#paint();
      // The grammars are slow to load, so a review is first shown without them.
      if (this.#view.review && (await (await import("./review/rows.ts")).loadGrammars())) this.#isDue = true;
    }
  }

  async #press(key: Key): Promise<void> {
    const view = this.#view;
    if (this.#stop.signal.aborted) return;
    if (key.name === "ctrl-l") return this.#redraw();
    const slow = setTimeout(() => {
      view.notices = [quiet("Working on it…")];
      this.#paint();
      view.notices = [];
    }, SLOW_MS);
    const outcome = await press(key, view, this.#access).catch((error) => {
      const text = this.#access.explain(error);
      view.notices = [{ text: view.form?.takeRefusal(text) ?? text, tone: "bad" }];
      return "refused" as const;
    });
    clearTimeout(slow);
    if (outcome === "quit") this.#stop.abort();
    if (outcome === "refused") this.#keys = [];
    if (outcome !== "submitted") return;
    // What was drawn is from before the person's own step.
    view.detail = undefined;
    this.#stale = "journal";
    await this.#read();
    await this.#readExtra();
    // On to the next item, unless keys have been typed that cannot have been meant for it.
    if (view.list.hasLost && this.#keys.length === 0) view.list.move(0);
  }

  async #read(): Promise<void> {
    const view = this.#view;
    const access = this.#access;
    const isQuiet = this.#stale === "clock";
    this.#stale = undefined;
    const look = async (context: Context) => {
      const { id } = context.store.position;
      this.#context = { ...context, isReadOnly: true };
      view.update(await survey(this.#context, id === this.#position ? view.survey : undefined));
      this.#position = id;
      view.trouble = undefined;
      // That finds a run whose supervisor has died.
      if (view.survey.counts.runs) await dispatch(context);
    };
    const before = process.cpuUsage();
    // Housekeeping, which notices that a holder has gone, is left for a quiet moment.
    await (isQuiet ? access.act(look) : access.read(look)).catch((error) => {
      view.trouble = access.explain(error);
    });
    const costMs = process.cpuUsage(before).user / 1000;
    if (isQuiet) this.#clockSpacingMs = Math.min(costMs * CLOCK_SPACING.factor, CLOCK_SPACING.mostMs);
  }

  async #readExtra(): Promise<void> {
    const view = this.#view;
    const table = await view.extra?.read?.(this.#context).catch((error) => {
      view.trouble = this.#access.explain(error);
      return undefined;
    });
    if (table) view.lists.extra.update(table);
  }

  async #detailOf(target: Target): Promise<Detail> {
    const { page, review, survey } = this.#view;
    try {
      const how = { isWhole: page !== undefined && !review, round: review?.reading.round };
      const detail = await detailOf(target, this.#context, survey, how);
      if (detail.task) await review?.follow(detail.task, this.#context);
      return detail;
    } catch (error) {
      return { title: [quiet(target.id)], blocks: [{ text: this.#access.explain(error), tone: "bad" }], offers: [] };
    }
  }

  async #readDetail(): Promise<void> {
    const view = this.#view;
    const { target } = view;
    view.detail = target && { ...(await this.#detailOf(target)), target };
    const run = view.detail?.run;
    if (view.output?.id !== run?.id) {
      view.output?.close();
      view.output = run && new RunOutput(this.#context, run.id, () => this.#onOutput());
      view.output?.done.catch((error) => {
        view.notices.push({ text: this.#access.explain(error), tone: "bad" });
        this.#poke();
      });
    }
    if (run?.end) view.output?.end();
  }

  #onOutput(): void {
    this.#outputTimer ??= setTimeout(() => {
      this.#outputTimer = undefined;
      this.#poke();
    }, 2 * BURST_MS);
  }

  #paint(): void {
    const view = this.#view;
    view.notices.push(...this.#access.takeWarnings().map((text) => ({ text, tone: "attention" as const })));
    const composed = compose(view, this.#screen.size);
    // Laying a frame out takes longer than all the rest.
    const drawn = JSON.stringify(composed);
    if (drawn !== this.#drawn) this.#screen.paint(draw(composed.frame), composed.caret);
    this.#drawn = drawn;
  }
}
