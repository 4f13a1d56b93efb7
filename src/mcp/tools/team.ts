import * as z from "zod";
import { badInput } from "../../board/input.ts";
import { activity } from "../../operations/activity.ts";
import { clean } from "../../operations/clean.ts";
import { initProject, listProjects, showProject } from "../../operations/projects.ts";
import { wake } from "../../operations/wake.ts";
import { activityReply } from "../../present/activity.ts";
import { cleanReply } from "../../present/board.ts";
import { wakeReply } from "../../present/delivery.ts";
import { doctorReply } from "../../present/doctor.ts";
import { LIST_LENGTH } from "../../present/lists.ts";
import { projectReply, projectsReply, whoamiReply } from "../../present/team.ts";
import { flag, limit, since, type Tool, text, tool } from "../tool.ts";

export const TEAM_TOOLS: Record<string, Tool> = {
  bridge_activity: tool({
    description: "What has happened in this project, oldest first. `all` adds the others.",
    input: { since, all: flag, limit, project: text },
    isReadOnly: true,
    run: async (args, bridge) => activityReply(await activity(bridge, { ...args, limit: args.limit ?? LIST_LENGTH })),
  }),
  bridge_wake: tool({
    description: "Deliver again all that waits for an agent, which may start it.",
    input: { agent: z.string(), project: text },
    run: async (args, bridge) => wakeReply(await wake(bridge, args.agent), bridge),
  }),
  bridge_whoami: tool({
    description: "Your name, session and project, and where the name came from.",
    input: {},
    isReadOnly: true,
    run: async (_, bridge) => whoamiReply(bridge),
  }),
  bridge_project: tool({
    description: "Show a project, list them all, or make this folder one.",
    input: { action: z.enum(["show", "list", "init"]).optional(), name: text },
    async run({ action, name }, bridge) {
      if (action === "list") return projectsReply(listProjects(bridge));
      return projectReply(action === "init" ? await initProject(bridge, name) : showProject(bridge, name));
    },
  }),
  bridge_doctor: tool({
    description: "Check that the board and each host work, and say how to fix what does not.",
    input: { strict: flag },
    isReadOnly: true,
    async run({ strict }, { env, location }, signal) {
      const { doctor } = await import("../../operations/doctor.ts");
      return doctorReply(await doctor({ strict }, env, location.folder, signal));
    },
  }),
  bridge_clean: tool({
    description: "Archive the tasks that have been closed for `days` (7), or `all` closed ones. Nothing is deleted.",
    input: { days: z.number().min(0).max(36_500).optional(), all: flag, dry_run: flag, project: text },
    async run({ days, all, dry_run: dryRun }, bridge) {
      if (all && days !== undefined) throw badInput("Both days and all were given.", "Leave one of them out.");
      return cleanReply(await clean(bridge, { days, all, dryRun }), bridge, { dryRun });
    },
  }),
};
