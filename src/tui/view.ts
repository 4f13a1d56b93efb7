import type { Context } from "../context/context.ts";
import type { Detail } from "./detail.ts";
import type { Form } from "./parts/form.ts";
import type { Span } from "./parts/lines.ts";
import { List, type Table, type Target } from "./parts/list.ts";
import type { Review } from "./review/review.ts";
import type { RunOutput } from "./run-output.ts";
import { PARTS, type Part, type Survey } from "./survey.ts";

export type Tab = Part | "extra";

/** A search, the report or the worktrees. */
export interface Extra {
  name: string;
  title: string;
  /** Reads it again, after the person has changed something. */
  read?(context: Context): Promise<Table>;
  /** It is cheap enough to be read again after anybody's change, while it shows. */
  isLive?: boolean;
}

/** What is on the screen: the board as last read, and the person's place in it. */
export class View {
  survey: Survey;
  tab: Tab = "needs";
  readonly lists = Object.fromEntries([...PARTS, "extra"].map((tab) => [tab, new List()])) as Record<Tab, List>;
  /** While it has a tab, with the one that it was started from. */
  extra: (Extra & { from: Tab }) | undefined;
  /** The change that is open, in place of the page or the list. */
  review: Review | undefined;
  /** The item that is open, in place of the list. */
  page: Target | undefined;
  isHelping = false;
  /** The first line of a page that shows. Infinity stays at the end. */
  scroll = 0;
  /** How many lines of the list or the page showed last, and how far the page could scroll. */
  extent = { height: 1, maxScroll: () => 0 };
  /** What was last drawn of an item, and of which. */
  detail: (Detail & { target: Target }) | undefined;
  output: RunOutput | undefined;
  form: Form | undefined;
  /** The form that was last left with Esc, for when it is opened again. */
  draft: Form | undefined;
  /** What came of the last key, and warnings. They stay until the next key. */
  notices: Span[] = [];
  /** Why the board cannot be read just now. */
  trouble: string | undefined;
  /** Any other tab opens at its top, not wherever its first item has moved to. */
  readonly #visited = new Set<Tab>([this.tab]);

  constructor(survey: Survey) {
    this.survey = survey;
    this.update(survey);
  }

  get list(): List {
    return this.lists[this.tab];
  }

  get tabs(): Tab[] {
    return this.extra ? [...PARTS, "extra"] : PARTS;
  }

  /** What a key acts on. */
  get target(): Target | undefined {
    return this.review ? { kind: "task", id: this.review.reading.id } : (this.page ?? this.list.selected?.target);
  }

  update(survey: Survey): void {
    this.survey = survey;
    for (const part of PARTS) {
      const list = this.lists[part];
      if (!this.#visited.has(part)) list.reset();
      // A selection in the feed would drag it away from the newest entry.
      list.update(survey.tables[part], { selectsFirst: part !== "activity" });
    }
  }

  open(target: Target): void {
    this.page = target;
    this.scroll = target.kind === "run" ? Number.POSITIVE_INFINITY : 0;
  }

  showExtra(extra: Extra, table: Table): void {
    this.extra = { ...extra, from: this.tab === "extra" ? (this.extra?.from ?? "needs") : this.tab };
    this.lists.extra.reset();
    this.lists.extra.update(table);
    this.goTo("extra");
  }

  goTo(tab: Tab): void {
    this.tab = tab;
    this.#visited.add(tab);
    this.page = this.review = undefined;
    this.isHelping = false;
  }
}
