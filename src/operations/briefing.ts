import { sessionsOf } from "../board/presence.ts";
import { memoryBriefing, type Restate } from "../delivery/briefing.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { constitutionReminder } from "./enforcement.ts";

/** What a session is told once, as it starts in a project. A run has it in its prompt. */
export async function briefingFor(bridge: Bridge, isContextNew: boolean): Promise<string | undefined> {
  if (bridge.caller.runLevel && !isContextNew) return undefined;
  const memory = await memoryBriefing(situationOf(bridge).project, bridge.store, bridge.config);
  return [memory, await constitutionReminder(bridge, isContextNew)].filter(Boolean).join("\n") || undefined;
}

/** For a long-lived face: gives the memory to each caller that no hook briefs, once in each project. */
export function briefer(restate: Restate): (bridge: Bridge) => Promise<string | undefined> {
  const briefed = new Set<string>();
  return async (bridge) => {
    const situation = situationOf(bridge);
    const { name, session } = situation.actor;
    const key = JSON.stringify([name, session, situation.project]);
    if (briefed.has(key)) return undefined;
    briefed.add(key);
    // Some hosts tell their MCP server no session id.
    const hasHooks = sessionsOf(name, situation).some(({ id, via }) => via === "hook" && id === (session ?? id));
    if (hasHooks || bridge.caller.runLevel) return undefined;
    return memoryBriefing(situation.project, bridge.store, bridge.config, restate);
  };
}
