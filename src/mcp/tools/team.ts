import * as z from "zod";
import { badInput } from "../../base/input.ts";
import { clean } from "../../features/care/clean.ts";
import { wakeReply } from "../../features/delivery/replies.ts";
import { wake } from "../../features/delivery/wake.ts";
import { activity } from "../../features/history/activity.ts";
import { activityReply } from "../../features/history/activity-reply.ts";
import { doctorReply } from "../../features/install/doctor-reply.ts";
import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import { cleanReply } from "../../features/tasks/board-reply.ts";
import { initProject, listProjects, showProject } from "../../features/team/projects.ts";
import { projectReply, projectsReply, whoamiReply } from "../../features/team/replies.ts";
import { flag, limit, since, type Tool, text, tool } from "../tool.ts";

export const TEAM_TOOLS: Record<string, Tool> = {
  bridge_activity: tool({
    description: "What has happened in this project, oldest first. `all` adds the others.",
    input: { since, all: flag, limit, project: text },
    isReadOnly: true,
    run: async (args, context) => activityReply(await activity(context, { ...args, limit: args.limit ?? LIST_LENGTH })),
  }),
  bridge_wake: tool({
    description: "Deliver again all that waits for an agent, which may start it.",
    input: { agent: z.string(), project: text },
    run: async (args, context) => wakeReply(await wake(context, args.agent), context),
  }),
  bridge_whoami: tool({
    description: "Your name, session and project, and where the name came from.",
    input: {},
    isReadOnly: true,
    run: async (_, context) => whoamiReply(context),
  }),
  bridge_project: tool({
    description: "Show a project, list them all, or make this folder one.",
    input: { action: z.enum(["show", "list", "init"]).optional(), name: text },
    async run({ action, name }, context) {
      if (action === "list") return projectsReply(listProjects(context));
      return projectReply(action === "init" ? await initProject(context, name) : showProject(context, name));
    },
  }),
  bridge_doctor: tool({
    description: "Check that the board and each host work, and say how to fix what does not.",
    input: { strict: flag },
    isReadOnly: true,
    async run({ strict }, { env, location }, signal) {
      const { doctor } = await import("../../features/install/doctor.ts");
      return doctorReply(await doctor({ strict }, env, location.folder, signal));
    },
  }),
  bridge_clean: tool({
    description: "Archive the tasks that have been closed for `days` (7), or `all` closed ones. Nothing is deleted.",
    input: { days: z.number().min(0).max(36_500).optional(), all: flag, dry_run: flag, project: text },
    async run({ days, all, dry_run: dryRun }, context) {
      if (all && days !== undefined) throw badInput("Both days and all were given.", "Leave one of them out.");
      return cleanReply(await clean(context, { days, all, dryRun }), context, { dryRun });
    },
  }),
};
