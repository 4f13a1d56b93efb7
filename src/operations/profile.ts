import { type Profile, toSkills } from "../board/routing.ts";
import type { Bridge } from "./bridge.ts";

/** What the board and config.json say that an agent is good at. Skills add up; of the strengths, the board's count. */
export function profileOf(name: string, { store, config }: Bridge): Profile {
  const added = store.state.agents.get(name);
  const configured = config.agents.get(name);
  return {
    skills: toSkills([...(added?.skills ?? []), ...(configured?.capabilities ?? [])]),
    strengths: added?.strengths || configured?.strengths || null,
  };
}
