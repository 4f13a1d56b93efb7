import { sessionsOf } from "../board/presence.ts";
import { memoryBriefing, type Restate } from "../delivery/briefing.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { constitutionReminder } from "./enforcement.ts";

/** What a session is told once, as it starts in a project. A run has the memory in its prompt. */
export async function briefingFor(bridge: Bridge, restate: Restate = String): Promise<string | undefined> {
  const { store, config, caller } = bridge;
  const { project } = situationOf(bridge);
  const memory = caller.runLevel ? undefined : await memoryBriefing(project, store, config, restate);
  const reminder = await constitutionReminder(bridge);
  return [memory, reminder && restate(reminder)].filter(Boolean).join("\n") || undefined;
}

/** For a long-lived face: briefs each caller that no hook does, once in each project. */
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
    return hasHooks ? undefined : briefingFor(bridge, restate);
  };
}
