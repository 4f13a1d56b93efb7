import { isPost } from "../board/post.ts";
import { shorten } from "../board/text.ts";
import type { Bridge } from "../operations/bridge.ts";
import type { Need } from "../operations/needs.ts";
import { textOf } from "../operations/read.ts";

const MAX_CHARACTERS = 4000;

export async function needsJson(all: Need[], bridge: Bridge, limit?: number): Promise<object> {
  const needs = [];
  for (const { item, text, ...rest } of all.slice(0, limit)) {
    const { id, project, priority } = item;
    const subject = isPost(item) ? shorten(await textOf(bridge, item.body), 200) : item.subject;
    const workflowId = isPost(item) ? null : (item.step?.workflow ?? null);
    const words = shorten(await textOf(bridge, text), MAX_CHARACTERS);
    needs.push({ id, subject, text: words, project, priority, workflowId, ...rest });
  }
  return { needs, total: all.length, yours: all.filter(({ isYours }) => isYours).length };
}
