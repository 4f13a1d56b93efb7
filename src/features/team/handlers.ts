import { suggest } from "../../base/suggestion.ts";
import type { Context } from "../../context/context.ts";
import { callerViewOf } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { dataReply } from "../../replies/reply.ts";
import { oldHostsAmong } from "../../runs/rights/permit.ts";
import type { Call } from "../../verbs/verb.ts";
import { whoCoordinates } from "./coordinator.ts";
import { profileOf } from "./profile.ts";
import { initProject, listProjects, showProject } from "./projects.ts";
import { addedReply, agentsReply, coordinatorReply, projectReply, projectsReply, whoamiReply } from "./replies.ts";
import { agents } from "./roster.ts";
import { addAgent, type Description, join, removeAgent } from "./team.ts";

export async function listAgents(context: Context, _: unknown, { wantsData }: Call) {
  const team = await agents(context);
  const reply = agentsReply(team, context);
  const warnings = wantsData
    ? []
    : oldHostsAmong(
        team.map(({ name }) => name),
        context,
      );
  return { ...reply, parts: [...reply.parts, ...warnings] };
}

export async function addName(context: Context, { name: input, ...description }: Description & { name: string }) {
  const name = await addAgent(context, input, description);
  return addedReply(name, profileOf(name, context));
}

export async function removeName(context: Context, request: { name: string }): Promise<Reply> {
  const name = await removeAgent(context, request.name);
  return { parts: [`${name} is off the team.`], next: suggest("agents"), json: () => ({ name }) };
}

export async function coordinate(context: Context, request: { name?: string; clear?: boolean }) {
  return coordinatorReply(await whoCoordinates(context, request));
}

export async function joinAs(context: Context, request: { name: string }): Promise<Reply> {
  const name = await join(context, request.name);
  const { session } = context.caller.actor;
  return { parts: [`This session is now ${name}.`], next: suggest("inbox"), json: () => ({ name, session }) };
}

export async function whoami(context: Context) {
  return whoamiReply(context);
}

export async function me(context: Context) {
  return dataReply({
    name: context.caller.actor.name,
    project: callerViewOf({ ...context, isEverywhere: false }).project,
    readOnly: context.isReadOnly === true,
    ceiling: context.config.ceiling,
    context: context.config.context,
    version: VERSION,
    projects: listProjects(context).map(({ name, root, open }) => ({ name, root, open })),
  });
}

export async function showOneProject(context: Context, { name }: { name?: string }) {
  return projectReply(showProject(context, name), context);
}

export async function listAllProjects(context: Context) {
  return projectsReply(listProjects(context));
}

export async function makeProject(context: Context, { name }: { name?: string }) {
  return projectReply(await initProject(context, name), context);
}
