import { type Profile, toSkills } from "../../board/model/routing.ts";
import type { Context } from "../../context/context.ts";

/** What the board and config.json say that an agent is good at. Skills add up; of the strengths, the board's count. */
export function profileOf(name: string, { store, config }: Context): Profile {
  const added = store.state.agents.get(name);
  const configured = config.agents.get(name);
  return {
    skills: toSkills([...(added?.skills ?? []), ...(configured?.capabilities ?? [])]),
    strengths: added?.strengths || configured?.strengths || null,
  };
}
