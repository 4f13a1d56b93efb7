import { memoryBriefing } from "../delivery/briefing.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { constitutionReminder } from "./enforcement.ts";

/** What a session is told once, as it starts in a project. A run has the memory in its prompt. */
export async function briefingFor(bridge: Bridge): Promise<string | undefined> {
  const { store, config, caller } = bridge;
  const memory = caller.runLevel ? undefined : await memoryBriefing(situationOf(bridge).project, store, config);
  return [memory, await constitutionReminder(bridge)].filter(Boolean).join("\n") || undefined;
}
