import { sessionsOf } from "../board/presence.ts";
import { MINUTE } from "../board/time.ts";
import { memoryBriefing, type Restate } from "../runs/briefing.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { constitutionReminder } from "./enforcement.ts";

/** Over HTTP, nothing else tells one conversation from the next. */
const NEW_CONVERSATION_AFTER = 30 * MINUTE;

/** What a session is told once, as it starts in a project. A run has it in its prompt. */
export async function briefingFor(bridge: Bridge, isContextNew: boolean): Promise<string | undefined> {
  if (bridge.caller.runLevel && !isContextNew) return undefined;
  const memory = await memoryBriefing(situationOf(bridge).project, bridge.store, bridge.config);
  return [memory, await constitutionReminder(bridge, isContextNew)].filter(Boolean).join("\n") || undefined;
}

export interface Briefing {
  text?: string;
  /** To be called once the reply has been written. */
  markGiven(): void;
}

/** For a long-lived face: gives the memory to each caller that no hook briefs, once in each project. */
export function briefer(): (bridge: Bridge, restate: Restate) => Promise<Briefing> {
  const lastCalls = new Map<string, number>();
  return async (bridge, restate) => {
    const situation = situationOf(bridge);
    const { name, session } = situation.actor;
    const key = JSON.stringify([name, session, situation.project]);
    const silence = situation.now - (lastCalls.get(key) ?? 0);
    const isBriefed = lastCalls.has(key) && (bridge.caller.via !== "http" || silence < NEW_CONVERSATION_AFTER);
    const markGiven = () => void lastCalls.set(key, situation.now);
    if (isBriefed) return { markGiven };
    // Some hosts tell their MCP server no session id.
    const hasHooks = sessionsOf(name, situation).some(({ id, via }) => via === "hook" && id === (session ?? id));
    if (hasHooks || bridge.caller.runLevel) return { markGiven };
    return { text: await memoryBriefing(situation.project, bridge.store, bridge.config, restate), markGiven };
  };
}
