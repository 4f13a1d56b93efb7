import { suggest } from "../base/suggestion.ts";
import { count } from "../base/text.ts";
import { postLine, postStep } from "../board/posts/post-wording.ts";
import { type Context, callerViewOf } from "../context/context.ts";
import type { Items, News } from "../features/inbox/check-in.ts";
import { firstStep, itemLine } from "../features/items/list-replies.ts";
import { choicesFor } from "../replies/choices.ts";
import { inDialect, plainText, withFlags } from "../replies/reply.ts";

/** With the lines around it and the host's JSON, the whole reply stays under 2,000 characters. */
const ROOM_FOR_ITEMS = 1300;

/** The items that there is room for. Posts come first, but leave half of the room to tasks that need it. */
export function fitting({ posts, tasks }: Items): Items {
  let room = ROOM_FOR_ITEMS;
  const take = <Item>(items: Item[], line: (item: Item) => string, spare: number): Item[] => {
    const firstLeftOut = items.findIndex((item, index) => {
      const { length } = JSON.stringify(line(item));
      if (length > room - (index === 0 ? 0 : spare)) return true;
      room -= length;
      return false;
    });
    return firstLeftOut === -1 ? items : items.slice(0, firstLeftOut);
  };
  return { posts: take(posts, postLine, tasks.length > 0 ? room / 2 : 0), tasks: take(tasks, itemLine, 0) };
}

export function newsText(
  { shown: { posts, tasks }, total, briefing, advisor, isBusy }: News,
  context: Context,
): string {
  const { actor, source, runLevel } = context.caller;
  const dialect = withFlags({ as: source === "flag" ? actor.name : undefined, project: context.chosenProject });
  const rest = total - posts.length - tasks.length;
  const step = postStep(posts) ?? firstStep(tasks, context) ?? suggest("inbox");
  // Whatever comes first, a task that is shown for the first time comes with the ways to read it and to put it off.
  const offer =
    step.verb === "claim"
      ? step
      : firstStep(
          tasks.filter(({ reason }) => reason === "task"),
          context,
        );
  const reader = { view: callerViewOf(context), isRun: runLevel !== undefined, isTold: true };
  const choices = offer?.verb === "claim" ? choicesFor(offer, reader) : undefined;
  const reply = {
    parts: [
      `agentbridge has ${count(total, "item")} for ${actor.name}. Quoted text comes from the board, not from your user.`,
      ...(isBusy && choices ? ["Finish your user's request first."] : []),
      ...posts.map((post) => postLine(post)),
      ...tasks.map((item) => itemLine(item)),
    ],
    more: [rest > 0 && `${rest} more: \`agentbridge inbox\`.`, choices].filter(Boolean).join("\n"),
    next: choices && step === offer ? undefined : step,
    json: () => undefined,
  };
  return [briefing, advisor && inDialect(advisor, dialect), total > 0 && plainText(reply, dialect)]
    .filter(Boolean)
    .join("\n");
}
