import type { ToolOffer } from "./verb.ts";

/** The rarer steps of several features share one tool, since every conversation pays for each. */
export const UPDATE_TOOL: ToolOffer = {
  name: "bridge_update",
  toolsets: ["board"],
  description:
    "As assignee: fail or release a task. As sender: edit, cancel, reassign (`to`), reopen, land, undo, or depend (add `after`, or `drop`). Either: handoff (`to`). Anyone: comment. ack: acknowledge guidance.",
  mustChoose: true,
};
