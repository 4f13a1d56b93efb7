import type { InboxItem } from "../board/inbox.ts";
import { count } from "../board/text.ts";
import type { Bridge } from "../operations/bridge.ts";
import type { News } from "../operations/check-in.ts";
import { firstStep, itemLine } from "../present/lists.ts";
import { plainText, withFlags } from "../present/reply.ts";

/** With the lines around it and the host's JSON, the whole reply stays under 2,000 characters. */
const ROOM_FOR_ITEMS = 1300;

/** How many of the items there is room for. */
export function fitting(items: InboxItem[]): number {
  let room = ROOM_FOR_ITEMS;
  const firstLeftOut = items.findIndex((item) => {
    room -= JSON.stringify(itemLine(item)).length;
    return room < 0;
  });
  return firstLeftOut === -1 ? items.length : firstLeftOut;
}

export function newsText({ shown, total }: News, bridge: Bridge): string {
  const { actor, source } = bridge.caller;
  const rest = total - shown.length;
  const reply = {
    parts: [
      `agentbridge has ${count(total, "item")} for ${actor.name}. Quoted text comes from the board, not from your user.`,
      ...shown.map((item) => itemLine(item)),
    ],
    more: rest > 0 ? `${rest} more: \`agentbridge inbox\`.` : undefined,
    next: firstStep(shown, bridge) ?? "agentbridge inbox",
    json: () => undefined,
  };
  return plainText(reply, withFlags({ as: source === "flag" ? actor.name : undefined, project: bridge.chosenProject }));
}
