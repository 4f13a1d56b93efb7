// An open window that stands at its host's own permission prompt. No hook tells of the answer, but the next step does.
import { HUMAN } from "../../base/names.ts";
import { firstFew, quoted } from "../../base/text.ts";
import { timeOf } from "../../base/time.ts";
import type { Session } from "../../board/model/board.ts";
import { lastSeen, sessionState } from "../../board/model/presence.ts";
import { isWorkedOn } from "../../board/model/task-table.ts";
import type { CallerView } from "../../board/model/view.ts";
import type { Found, Need, OpenWindow } from "./need.ts";

export function isWindow(item: Need["item"]): item is OpenWindow {
  return "isWindow" in item;
}

export function windowNeeds(view: CallerView): Found[] {
  return [...view.board.sessions.values()]
    .filter(({ project }) => view.project === null || (project ?? view.project) === view.project)
    .filter((session) => isAtPrompt(session, view))
    .map(({ id, name, project = null, pid, promptedAt = "" }) => {
      const held = view.board.tasks.where(
        ({ status, holder }) => status === "working" && holder?.session === id,
        isWorkedOn,
      );
      const facts = [
        pid ? `process ${pid}` : [],
        held.length > 0 ? `on task ${firstFew(held, 3, (task) => task.id)}` : [],
      ];
      const which = [...facts.flat(), `session ${quoted(id, 40)}`].join(", ");
      const text = `A window of ${name} (${which}) has asked for a permission, and has taken no step since. Answer it in that window. If you have, this goes once the call has ended.`;
      const item = {
        id,
        subject: `${name} asks in its own window`,
        project,
        priority: "normal",
        isWindow: true,
      } as const;
      const words = { text, by: name, at: promptedAt, cause: [id, promptedAt] };
      return { ...words, kind: "window", item, waitingFor: HUMAN, isYours: true, actions: [] };
    });
}

/** Only its own machine has its signs of life. */
function isAtPrompt({ id, name, promptedAt, machine }: Session, view: CallerView): boolean {
  if (!promptedAt || machine) return false;
  return lastSeen({ name, session: id }, view) <= timeOf(promptedAt) && sessionState(id, view) === "busy";
}
