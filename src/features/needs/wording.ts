// A need in one line, for a report or a push.

import { BLANK, type Suggestion, suggest } from "../../base/suggestion.ts";
import { quoted } from "../../base/text.ts";
import type { Shape } from "../../results/named.ts";

type Need = Shape<"Need">;

export function needLine({ kind, id, subject, text }: Need): string {
  const words = text === "" || text === subject ? "." : `: ${quoted(text, 400)}`;
  return `${id} ${quoted(subject, 80)}, ${kind}${words}`;
}

/** The command that settles it or, where there is a choice to make, shows the ways to. */
export function stepFor({ kind, id, actions }: Need): Suggestion {
  if (actions.includes("answer")) return suggest("answer", id, { body: BLANK });
  if (kind === "window") return suggest("agents");
  if (kind === "blocker" || kind === "message") return suggest(kind === "blocker" ? "checkpoints" : "messages");
  return suggest(kind === "stalled" ? "why" : "show", id);
}
