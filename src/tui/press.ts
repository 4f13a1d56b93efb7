// What each key does.
import type { Context } from "../context/context.ts";
import { inProjectOf } from "../context/project-of.ts";
import { search } from "../features/history/search.ts";
import { showPost } from "../features/items/posts.ts";
import { show } from "../features/items/read.ts";
import { showRun } from "../features/runs/runs.ts";
import type { Access } from "./access.ts";
import { type Detail, detailOf } from "./detail.ts";
import { navigate } from "./navigate.ts";
import { whyNot } from "./offers/steps.ts";
import { ITEM_KEYS } from "./offers/tasks.ts";
import { pauseOffer, resumeOffer } from "./offers/team.ts";
import { sendOffer } from "./offers/writing.ts";
import { Form, type FormSpec } from "./parts/form.ts";
import type { Key } from "./parts/keys.ts";
import type { Target } from "./parts/list.ts";
import { placeFor } from "./survey.ts";
import { searchTable } from "./tables.ts";
import type { View } from "./view.ts";

const FILL_IN = "Fill in";

/** `refused` also voids the keys that were typed ahead: they were meant for a form that has not opened, or closed. */
type Outcome = "quit" | "submitted" | "refused" | undefined;

export async function press(key: Key, view: View, access: Access): Promise<Outcome> {
  const { form, target, review } = view;
  // A refusal stays while its form is corrected, unless it has only asked for some text.
  if (!form || key.name === "escape" || view.notices[0]?.text.startsWith(FILL_IN)) view.notices = [];
  if (form) return fillIn(form, key, view, access);
  if (key.name === "q") return "quit";
  if (navigate(view, key.name)) return undefined;
  if (key.name === "paste") return refuse(view, "There is no form to paste into. Press s to send a task.");
  if (view.isHelping) {
    // What the key would act on is not on the screen.
    navigate(view, "escape");
    return "refused";
  }
  if (review && key.name === "s") {
    const { id, earlier, diff } = review.reading;
    if (!earlier) return refuse(view, "It has no earlier round.");
    return openDiff(id, diff.since ? undefined : earlier, view, access);
  }
  if (review?.commentOffer && key.name === "c") return begin(review.commentOffer, view);
  if (key.name === "/") return begin(searchForm(view), view);
  if (key.name === "R" && view.tab === "extra" && view.extra?.name === "Report") return begin(periodForm(view), view);
  if (key.name === "R") return void (await access.read((context) => showReport(undefined, view, context)));
  if (key.name === "W") return void (await access.read((context) => showWorktrees(view, context)));
  if (key.name === "s") {
    const to = target?.kind === "agent" ? target.id : undefined;
    return begin(await access.read(async (context) => sendOffer(context, to)), view);
  }
  const forAll = key.name === "p" ? pauseOffer() : key.name === "P" ? resumeOffer() : undefined;
  if (!forAll && !["enter", "v", ...ITEM_KEYS].includes(key.name)) return undefined;
  if (!target) {
    if (forAll) return begin(forAll, view);
    const hasLost = view.list.hasLost;
    return refuse(view, hasLost ? "That item has left this list. Choose one with ↑ or ↓." : "No item is selected.");
  }
  if (key.name === "enter") {
    if (view.page) return undefined;
    await access.act((context) => acknowledge(target, context));
    return void view.open(target);
  }
  const { offers, task } = await shownOf(target, view, access);
  if (key.name === "v")
    return task ? openDiff(task.id, undefined, view, access) : refuse(view, "Only a task has a diff.");
  const offer = offers.find((one) => one.key === key.name) ?? forAll;
  if (offer) return begin(offer, view);
  return refuse(view, (task && whyNot(key.name, task)) ?? `${key.name} does nothing here. Press ? for the keys.`);
}

/** A key is for the item as it was drawn, whatever has happened since. Only keys that are typed ahead find it undrawn. */
async function shownOf(target: Target, { detail, review, page, survey }: View, access: Access): Promise<Detail> {
  if (detail && JSON.stringify(detail.target) === JSON.stringify(target)) return detail;
  const how = { isWhole: page !== undefined, round: review?.reading.round };
  return access.read((context) => detailOf(target, context, survey, how));
}

async function openDiff(id: string, since: number | undefined, view: View, access: Access): Promise<Outcome> {
  const { openReview } = await import("./review/review.ts");
  view.review = await access.act(async (context) => {
    const review = await openReview(id, since, context);
    await acknowledge({ kind: "task", id }, context);
    return review;
  });
  view.detail = undefined;
  return undefined;
}

export async function acknowledge({ kind, id }: Target, context: Context): Promise<void> {
  if (kind === "agent" || kind === "worktree") return;
  await { task: show, post: showPost, run: showRun }[kind](await inProjectOf(context, id), id);
}

function refuse(view: View, text: string): Outcome {
  view.notices = [{ text, tone: "attention" }];
  return "refused";
}

function begin(spec: FormSpec, view: View): undefined {
  const { draft } = view;
  const isDrafted =
    draft?.spec.title === spec.title && JSON.stringify(draft.spec.fields) === JSON.stringify(spec.fields);
  view.form = new Form(spec, isDrafted ? draft : undefined);
}

async function fillIn(form: Form, key: Key, view: View, access: Access): Promise<Outcome> {
  if (key.name === "escape") {
    view.draft = form;
    view.form = undefined;
    return undefined;
  }
  const submits = key.name === "ctrl-s" || (key.name === "enter" && form.isAtEnd);
  if (!submits) return void form.press(key);
  if (form.hasUnreadText) {
    form.reading.top = form.reading.next;
    return "refused";
  }
  const missing = form.focusMissing();
  if (missing) return refuse(view, `${FILL_IN} “${missing.label}”, or press Esc to leave.`);
  // If it is refused, a mere confirmation has nothing to correct.
  if (form.spec.fields.length === 0) view.form = undefined;
  const text = await access.act((context) => form.spec.submit(form.values, context));
  view.notices = text ? [{ text, tone: "good" }] : [];
  view.form = undefined;
  if (view.draft?.spec.title === form.spec.title) view.draft = undefined;
  // After any other step, the diff is of no more use.
  if (form.spec.verb !== "comment") view.review = undefined;
  return "submitted";
}

function searchForm(view: View): FormSpec {
  return {
    title: "Search",
    verb: "search",
    fields: [{ name: "query", label: "Words", hint: "in tasks, guidance, messages and the archive", isRequired: true }],
    async submit({ query = "" }, context) {
      const findings = await search(context, { query });
      view.showExtra({ name: "Search", title: `Search: ${query}` }, searchTable(findings, query, placeFor(context)));
      return "";
    },
  };
}

function periodForm(view: View): FormSpec {
  return {
    title: "The report's period",
    verb: "show",
    fields: [{ name: "since", flag: "since", label: "Since", hint: "an age (30m, 2h, 7d) or an ISO date" }],
    async submit({ since }, context) {
      await showReport(since?.trim() || undefined, view, context);
      return "";
    },
  };
}

async function showReport(since: string | undefined, view: View, context: Context): Promise<void> {
  const { reportTable } = await import("./extras.ts");
  const read = (fresh: Context) => reportTable(fresh, since);
  view.showExtra({ name: "Report", title: "Report (R for another period)", read, isLive: true }, await read(context));
}

async function showWorktrees(view: View, context: Context): Promise<void> {
  const { worktreesTable: read } = await import("./extras.ts");
  view.showExtra({ name: "Worktrees", title: "Worktrees", read }, await read(context));
}
