import type { Detail } from "./detail.ts";
import type { Form } from "./form.ts";
import type { Span } from "./lines.ts";
import { List, type Target } from "./list.ts";
import type { RunOutput } from "./run-output.ts";
import { PARTS, type Part, type Survey } from "./survey.ts";

export type Tab = Part | "search";

/** What is on the screen: the board as last read, and the person's place in it. */
export class View {
  survey: Survey;
  tab: Tab = "needs";
  readonly lists = Object.fromEntries([...PARTS, "search"].map((tab) => [tab, new List()])) as Record<Tab, List>;
  /** While its results have a tab, with the one that it was started from. */
  search: { query: string; from: Tab } | undefined;
  /** The item that is open, in place of the list. */
  page: Target | undefined;
  isHelping = false;
  /** The first line of a page that shows. Infinity stays at the end. */
  scroll = 0;
  /** How many lines of the list or the page showed last, and how far the page could scroll. */
  extent = { height: 1, maxScroll: () => 0 };
  detail: Detail | undefined;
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
    return this.search ? [...PARTS, "search"] : PARTS;
  }

  /** What a key acts on. */
  get target(): Target | undefined {
    return this.page ?? this.list.selected?.target;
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

  goTo(tab: Tab): void {
    this.tab = tab;
    this.#visited.add(tab);
    this.page = undefined;
    this.isHelping = false;
  }
}
