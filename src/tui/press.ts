// What each key does.
import type { Context } from "../context/context.ts";
import { inProjectOf } from "../context/project-of.ts";
import { search } from "../features/history/search.ts";
import { showPost } from "../features/items/posts.ts";
import { show } from "../features/items/read.ts";
import { showRun } from "../features/runs/runs.ts";
import type { Access } from "./access.ts";
import { detailOf } from "./detail.ts";
import { Form, type FormSpec } from "./form.ts";
import type { Key } from "./keys.ts";
import type { Target } from "./list.ts";
import { navigate } from "./navigate.ts";
import { ITEM_KEYS, sendOffer, whyNot } from "./offers.ts";
import { placeFor } from "./survey.ts";
import { searchTable } from "./tables.ts";
import type { View } from "./view.ts";

const FILL_IN = "Fill in";

/** `refused` also voids the keys that were typed ahead: they were meant for a form that has not opened, or closed. */
type Outcome = "quit" | "submitted" | "refused" | undefined;

export async function press(key: Key, view: View, access: Access): Promise<Outcome> {
  const { form, target } = view;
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
  if (key.name === "/") return begin(searchForm(view), view);
  if (key.name === "s") {
    const to = target?.kind === "agent" ? target.id : undefined;
    return begin(await access.read(async (context) => sendOffer(context, to)), view);
  }
  if (key.name !== "enter" && !ITEM_KEYS.includes(key.name)) return undefined;
  if (!target) {
    const hasLost = view.list.hasLost;
    return refuse(view, hasLost ? "That item has left this list. Choose one with ↑ or ↓." : "No item is selected.");
  }
  if (key.name === "enter") {
    if (view.page) return undefined;
    await access.act((context) => acknowledge(target, context));
    return void view.open(target);
  }
  const { offers, task } = await access.read((context) => detailOf(target, context, view.survey, false));
  const offer = offers.find((one) => one.key === key.name);
  if (offer) return begin(offer, view);
  return refuse(view, (task && whyNot(key.name, task)) ?? `${key.name} does nothing here. Press ? for the keys.`);
}

export async function acknowledge({ kind, id }: Target, context: Context): Promise<void> {
  if (kind === "agent") return;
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
  if (key.name !== "enter" || !form.isAtEnd) return void form.press(key);
  const missing = form.focusMissing();
  if (missing) return refuse(view, `${FILL_IN} “${missing.label}”, or press Esc to leave.`);
  // If it is refused, a mere confirmation has nothing to correct.
  if (form.inputs.length === 0) view.form = undefined;
  const text = await access.act((context) => form.spec.submit(form.values, context));
  view.notices = text ? [{ text, tone: "good" }] : [];
  view.form = undefined;
  if (view.draft?.spec.title === form.spec.title) view.draft = undefined;
  return "submitted";
}

function searchForm(view: View): FormSpec {
  return {
    title: "Search",
    verb: "search",
    fields: [{ name: "query", label: "Words", hint: "in tasks, guidance, messages and the archive", isRequired: true }],
    async submit({ query = "" }, context) {
      const findings = await search(context, { query });
      view.search = { query, from: view.tab === "search" ? (view.search?.from ?? "needs") : view.tab };
      view.lists.search.reset();
      view.lists.search.update(searchTable(findings, query, placeFor(context)));
      view.goTo("search");
      return "";
    },
  };
}
