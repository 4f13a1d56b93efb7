import type { ToolOffer } from "./verb.ts";

/** The rarer steps of several features share one tool, since every conversation pays for each. */
export const UPDATE_TOOL: ToolOffer = {
  name: "bridge_update",
  toolsets: ["board"],
  description: "Other steps on a task. fail declines it; release puts it off; ack is for guidance.",
  unlisted: ["no_wake"],
  mustChoose: true,
};
