import { MINUTE } from "../base/time.ts";
import { sessionsOf } from "../board/model/presence.ts";
import { memoryBriefing, type Restate } from "../runs/briefing.ts";
import { type Context, callerViewOf } from "./context.ts";
import { constitutionReminder } from "./enforcement.ts";

/** Over HTTP, nothing else tells one conversation from the next. */
const NEW_CONVERSATION_AFTER = 30 * MINUTE;

/** What a session is told once, as it starts in a project. A run has it in its prompt. */
export async function briefingFor(context: Context, isContextNew: boolean): Promise<string | undefined> {
  if (context.caller.runLevel && !isContextNew) return undefined;
  const memory = await memoryBriefing(callerViewOf(context).project, context.store, context.config);
  return [memory, await constitutionReminder(context, isContextNew)].filter(Boolean).join("\n") || undefined;
}

export interface Briefing {
  text?: string;
  /** To be called once the reply has been written. */
  markGiven(): void;
}

/** For a long-lived face: gives the memory to each caller that no hook briefs, once in each project. */
export function briefer(): (context: Context, restate: Restate) => Promise<Briefing> {
  const lastCalls = new Map<string, number>();
  return async (context, restate) => {
    const view = callerViewOf(context);
    const { name, session } = view.actor;
    const key = JSON.stringify([name, session, view.project]);
    const silence = view.now - (lastCalls.get(key) ?? 0);
    const isBriefed = lastCalls.has(key) && (context.caller.via !== "http" || silence < NEW_CONVERSATION_AFTER);
    const markGiven = () => void lastCalls.set(key, view.now);
    if (isBriefed) return { markGiven };
    // Some hosts tell their MCP server no session id.
    const hasHooks = sessionsOf(name, view).some(({ id, via }) => via === "hook" && id === (session ?? id));
    if (hasHooks || context.caller.runLevel) return { markGiven };
    return { text: await memoryBriefing(view.project, context.store, context.config, restate), markGiven };
  };
}
