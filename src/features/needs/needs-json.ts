import { shorten } from "../../base/text.ts";
import { isPost } from "../../board/model/post.ts";
import type { Context } from "../../context/context.ts";
import { dataReply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { textOf } from "../items/read.ts";
import { requestJson } from "../items/requests.ts";
import type { Need } from "./needs.ts";
import { needs } from "./needs.ts";
import { isWindow } from "./windows.ts";

const MAX_CHARACTERS = 4000;

export async function needsJson(all: Need[], context: Context, limit?: number): Promise<Shape<"Needs">> {
  const needs = [];
  for (const { item, text, request, ...rest } of all.slice(0, limit)) {
    const { id, project, priority } = item;
    const subject = !isWindow(item) && isPost(item) ? shorten(await textOf(context, item.body), 200) : item.subject;
    const workflowId = isWindow(item) || isPost(item) ? null : (item.step?.workflow ?? null);
    // Nobody can decide on a part of a request.
    const words = shorten(await textOf(context, text), request ? Number.POSITIVE_INFINITY : MAX_CHARACTERS);
    needs.push({
      id,
      subject,
      text: words,
      project,
      priority,
      workflowId,
      request: request && requestJson(request),
      ...rest,
    });
  }
  return { needs, total: all.length, yours: all.filter(({ isYours }) => isYours).length };
}

export async function needsReply(context: Context, { limit }: { limit?: number }) {
  return dataReply(await needsJson(await needs(context), context, limit));
}
