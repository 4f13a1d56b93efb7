import { HUMAN } from "../../base/names.ts";
import { acknowledgements } from "../../board/inbox/inbox.ts";
import { isPersonsLimit, type NoticeKind, type Task } from "../../board/model/task.ts";
import { dutyOf } from "../../board/oversight/duty.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { inProjectOf } from "../../context/project-of.ts";
import type { Need } from "../../features/needs/needs.ts";
import { cureOffers } from "./cures.ts";
import { callVerb, confirming, type Offer, sentences } from "./offer.ts";
import { requestOffers } from "./requests.ts";
import { STEP_KEYS, stepOffers } from "./steps.ts";
import { dismissOffer, wakeOffer } from "./team.ts";
import { editOffers } from "./writing.ts";

/** Those that act on some kind of item. */
export const ITEM_KEYS = [...STEP_KEYS, ..."wmgeBAnD"];

/** What is on the screen of a task. */
export interface Shown {
  need?: Need;
  /** The tasks that share its row. */
  others: string[];
  /** That of its diff. */
  round?: number;
}

/** What cures its need comes first, and has the first claim to a key. */
export async function taskOffers(task: Task, { need, others, round }: Shown, context: Context): Promise<Offer[]> {
  const { id, status, notices } = task;
  const view = callerViewOf(context);
  const has = (wanted: NoticeKind) => notices.some(({ kind }) => kind === wanted);
  const news = status === "failed" ? "failure" : has("refused") ? "refused undo" : has("denied") && "denial";
  const due = dutyOf(task, view)?.to;
  const edits = await editOffers(task, context);
  const dismissal =
    news && acknowledgements([task], view).length > 0 ? [dismissOffer(id, `the ${news} of task ${id}`)] : [];
  // Waking lifts no pause and no budget.
  const waking = due && due !== HUMAN && !notices.some(({ hold }) => isPersonsLimit(hold)) ? [wakeOffer(due, id)] : [];
  const all = [
    ...(need?.kind === "permission" ? requestOffers(task, context) : []),
    ...(need?.actions.includes("budget") ? edits.toReversed() : []),
    ...(need?.actions.includes("wake") ? waking : []),
    ...(need ? await cureOffers(need, others, context) : []),
    ...(need?.actions[0] === "dismiss" ? dismissal : []),
    ...stepOffers(task, context, round),
    ...dismissal,
    ...waking,
    ...edits,
  ];
  return all.filter(({ key }, index) => all.findIndex((offer) => offer.key === key) === index);
}

export function worktreeOffers(id: string): Offer[] {
  const calling = (verb: string, args: Record<string, unknown>) => async (everywhere: Context) =>
    sentences(await callVerb(`worktree ${verb}`, await inProjectOf(everywhere, id), args));
  if (id === "spare")
    return [confirming("x", "remove", "Remove the spare worktrees?", calling("remove", { spare: true }))];
  return [
    confirming("x", "remove", `Save the worktree of task ${id}, and remove it?`, calling("remove", { id })),
    confirming("o", "restore", `Bring the worktree of task ${id} back?`, calling("restore", { id })),
  ];
}
