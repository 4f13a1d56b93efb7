import { MINUTE } from "../base/time.ts";
import { hasHooks } from "../board/model/presence.ts";
import { ADVISOR_IS_THERE, hasAdvisor } from "../board/posts/advisor.ts";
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

/** For a long-lived face: tells each caller that no hook briefs of the memory and of an advisor, once in each project. */
export function briefer(): (context: Context, restate: Restate, canCheckpoint: boolean) => Promise<Briefing> {
  const lastCalls = new Map<string, { at: number; isAdvised: boolean }>();
  return async (context, restate, canCheckpoint) => {
    const view = callerViewOf(context);
    const { name, session } = view.actor;
    const key = JSON.stringify([name, session, view.project]);
    const last = lastCalls.get(key);
    const isBriefed = last && (context.caller.via !== "http" || view.now - last.at < NEW_CONVERSATION_AFTER);
    const isAdvised = canCheckpoint && hasAdvisor(view);
    const markGiven = () => void lastCalls.set(key, { at: view.now, isAdvised });
    if (hasHooks(view.actor, view) || context.caller.runLevel) return { markGiven };
    const lines = [
      !isBriefed && (await memoryBriefing(view.project, context.store, context.config, restate)),
      isAdvised && !(isBriefed && last.isAdvised) && restate(ADVISOR_IS_THERE),
    ];
    return { text: lines.filter(Boolean).join("\n"), markGiven };
  };
}
