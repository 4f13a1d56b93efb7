// A model takes "Next:" for an order, so a step that an agent may well decide against is worded as a choice.
import { HUMAN } from "../base/names.ts";
import { BLANK, commandOf, type Suggestion, suggest } from "../base/suggestion.ts";
import type { CallerView } from "../board/model/view.ts";
import type { Reply } from "./reply.ts";

interface Reader {
  view: CallerView;
  /** A run was started to take its tasks, and no hook tells it anything once its turn has ended. */
  isRun: boolean;
  /** Its hooks tell it the news. */
  isTold: boolean;
  /** The reply shows the whole task. */
  hasRead?: boolean;
}

export function withChoices<Json>(reply: Reply<Json>, reader: Reader): Reply<Json> {
  const choices = reply.next && choicesFor(reply.next, reader);
  return choices ? { ...reply, more: [reply.more, choices].filter(Boolean).join("\n"), next: undefined } : reply;
}

/** Our own sentence in the place of a step, unless that step is simply what comes next. */
export function choicesFor(step: Suggestion, { view, isRun, isTold, hasRead }: Reader): string | undefined {
  const { verb, words, options } = step;
  const [id = ""] = words;
  const isPerson = view.actor.name === HUMAN;
  if (verb === "review") {
    const changes = suggest(verb, id, { ...options, verdict: "changes", body: BLANK });
    const hasChange = view.board.tasks.get(id)?.landing?.round !== undefined;
    const read = isPerson && hasChange ? `read the change (${code(suggest("diff", id))}), ` : "";
    return `Your choice: ${read}approve it (${code(step)}), or ask for changes (${code(changes)}).`;
  }
  if (isPerson || isRun) return undefined;
  if (verb === "claim") {
    const { status, to } = view.board.tasks.get(id) ?? {};
    const read = hasRead ? "" : `read it (${code(suggest("show", id))}), `;
    const putOff =
      isTold && status === "pending" && to !== null
        ? `if you are busy, put it off for a headless run (${code(suggest("release", id))})`
        : "leave it for later";
    return `Your choice for task ${id}: ${read}take it (${code(step)}), or ${putOff}.`;
  }
  if (isTold && verb === "wait") return `Your choice: go on with other work, or wait for it (${code(step)}).`;
  return isTold && verb === "inbox" ? `If you have left anything for later, it is in ${code(step)}.` : undefined;
}

function code(step: Suggestion): string {
  return `\`${commandOf(step)}\``;
}
