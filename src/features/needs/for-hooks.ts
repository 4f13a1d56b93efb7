// What needs the person, as event hooks hear of it.

import { noting } from "../../base/faults.ts";
import { HUMAN } from "../../base/names.ts";
import type { Context } from "../../context/context.ts";
import { Receipts } from "../../context/receipts.ts";
import type { StandingNeed } from "../../delivery/event-hooks/needs.ts";
import { place } from "../../replies/cells.ts";
import type { Supervisor } from "../../runs/monitor.ts";
import { needs } from "./needs.ts";
import { needsJson } from "./needs-json.ts";
import { needLine } from "./wording.ts";

export async function standingNeeds(courier: Supervisor): Promise<StandingNeed[]> {
  const context: Context = {
    ...courier,
    warn: noting("looking for what needs the person"),
    caller: { actor: { name: HUMAN }, via: "cli", source: "default", within: [] },
    location: { folder: courier.paths.trusted },
    isEverywhere: true,
    isReadOnly: true,
    receipts: new Receipts(async () => {}),
  };
  const yours = (await needs(context)).filter(({ isYours }) => isYours);
  return (await needsJson(yours, context)).needs.map((need) => {
    const { cause, at, by, project, next } = need;
    return { cause, at, by, need, message: `Needs you${place(project)}: ${needLine(need)} Run: ${next}` };
  });
}
