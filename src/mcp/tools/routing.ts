import { whoCoordinates } from "../../features/team/coordinator.ts";
import { coordinatorReply } from "../../features/team/replies.ts";
import { flag, type Tool, text, tool } from "../tool.ts";

export const ROUTING_TOOLS: Record<string, Tool> = {
  bridge_who_coordinates: tool({
    description: "Show who hands out this project's work. `name` sets it; `clear` unsets it.",
    input: { name: text, clear: flag, project: text },
    run: async (args, context) => coordinatorReply(await whoCoordinates(context, args)),
  }),
};
