import { id, type Tool, text, tool } from "../tool.ts";

const replies = () => import("../../features/constitution/replies.ts");

export const CONSTITUTION_TOOLS: Record<string, Tool> = {
  read_constitution: tool({
    description: "The project's rules for agents, whole. Read them before you work.",
    input: { project: text },
    isReadOnly: true,
    run: async (_, context) => (await replies()).constitutionReply(context),
  }),
  check_section: tool({
    description: "One part of the constitution, by number (§7.7), title or keyword.",
    input: { section: id, project: text },
    isReadOnly: true,
    run: async ({ section }, context) => (await replies()).sectionReply(context, section),
  }),
};
