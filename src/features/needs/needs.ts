// What the person has to act on, which the terminal board and the dashboard put first.

import { groupBy } from "../../base/group-by.ts";
import { HUMAN } from "../../base/names.ts";
import { isPost, type Post } from "../../board/model/post.ts";
import { byUrgency } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { waitingPosts } from "../../board/posts/post-inbox.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { NEED_KINDS as KINDS } from "../../results/needs.ts";
import { openBlockers } from "../guidance/open-blockers.ts";
import type { Found, Need } from "./need.ts";
import { newsNeeds } from "./news.ts";
import { placeFinder } from "./places.ts";
import { taskNeeds } from "./tasks.ts";
import { isWindow, windowNeeds } from "./windows.ts";

export type { Need };

/** What can be done for many tasks at once. Only the first of these reaches beyond one project. */
const FOR_SEVERAL: Need["actions"] = ["resume", "wake", "retry", "drop", "reassign", "cancel"];

/** The person's own first, then by urgency. It acknowledges nothing, since it may be on a screen that nobody looks at. */
export async function needs(context: Context): Promise<Need[]> {
  const view = callerViewOf(context);
  const all = [
    ...windowNeeds(view),
    ...newsNeeds(context, view),
    ...(await taskNeeds(context, view)),
    ...(await postNeeds(context, view)),
  ];
  const rank = ({ kind, isYours }: Found) => KINDS.indexOf(kind) + (isYours ? 0 : KINDS.length);
  all.sort((a, b) => rank(a) - rank(b) || byUrgency(a.item, b.item));
  const placeOf = placeFinder(view.board);
  const causes = groupBy(all, ({ kind, cause }) => JSON.stringify([kind, ...cause]));
  return [...causes].flatMap(([cause, [first, ...rest]]): Need[] => {
    if (!first) return [];
    const others = rest.flatMap(({ item }) => (item === first.item || isWindow(item) || isPost(item) ? [] : item));
    const isSpread = others.some(({ project }) => project !== first.item.project);
    const shared = (isSpread ? FOR_SEVERAL.slice(0, 1) : FOR_SEVERAL).filter((action) =>
      rest.every(({ actions }) => actions.includes(action)),
    );
    const actions = others.length > 0 ? first.actions.filter((action) => shared.includes(action)) : first.actions;
    const place = isSpread ? placeOf(null) : placeOf(first.item.project, first.task);
    return [{ ...first, cause, others, actions, place }];
  });
}

async function postNeeds(context: Context, view: CallerView): Promise<Found[]> {
  const messages = waitingPosts({ ...view, actor: { name: HUMAN } }).filter(({ kind }) => kind === "message");
  return [
    ...(await openBlockers(context)).map(({ post, task }) => ({ ...postNeed("blocker", post, "guide"), task })),
    ...messages.map((post) => postNeed("message", post, "message")),
  ];
}

function postNeed(kind: Need["kind"], post: Post, reply: "guide" | "message"): Found {
  const { id, blocker, body, from, createdAt } = post;
  const words = { text: blocker ?? body, by: from, at: createdAt };
  return { ...words, kind, item: post, cause: [id], waitingFor: HUMAN, isYours: true, actions: [reply, "dismiss"] };
}
