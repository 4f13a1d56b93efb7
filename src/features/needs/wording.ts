// A need in one line, for a report or a push.

import { BLANK, type Suggestion, suggest } from "../../base/suggestion.ts";
import { count, quoted } from "../../base/text.ts";
import { ALL } from "../../board/model/post.ts";
import { wayToAnswer } from "../../board/tasks/next-step.ts";
import type { Shape } from "../../results/named.ts";
import { requestGist } from "../../runs/requests/wording.ts";

type Need = Omit<Shape<"Need">, "next">;

export function needLine({ kind, id, subject, text: whole, others, request }: Need): string {
  const text = request ? `${request.agent} asks to ${requestGist(request)}` : whole;
  const words = text === "" || text === subject ? "." : `: ${quoted(text, 400)}`;
  const more = others.length > 0 ? ` (and ${count(others.length, "more task")} like it)` : "";
  return `${id} ${quoted(subject, 80)}, ${kind}${words}${more}`;
}

/** The command that settles it or, where there is a choice to make, shows the ways to. */
export function stepFor({ kind, id, actions, limit, code, question }: Need): Suggestion {
  if (actions.includes("answer")) return wayToAnswer(id, question);
  if (limit?.paused) return suggest("resume", limit.paused === ALL ? [] : limit.paused);
  if (kind === "window") return suggest("agents");
  if (kind === "blocker") return suggest("guide", [], { "reply-to": id, directive: BLANK });
  if (kind === "paused") return suggest("workflow resume", id, { "dry-run": true });
  if (kind === "approval" && code) return suggest("diff", id);
  return suggest(kind === "stalled" ? "why" : "show", id);
}
