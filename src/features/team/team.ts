import { BridgeError } from "../../base/errors.ts";
import { badInput, checkAgentName, checkLabel } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import type { Agent } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { nameInRole } from "../../board/model/lifecycle.ts";
import { MAX_SKILLS, MAX_STRENGTHS_CHARACTERS, toSkills } from "../../board/model/routing.ts";
import { isOpen } from "../../board/model/task.ts";
import { act, type Context } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { hostNamed } from "../../hosts/registry.ts";

export type Description = Pick<Agent, "skills" | "strengths">;

/** Adds a name, or describes one anew. What the description leaves out stays as it was. */
export async function addAgent(context: Context, input: string, description: Description = {}): Promise<string> {
  const name = checkAgentName(input);
  const { skills, strengths } = checkDescription(description);
  await act(context, ({ board }) => {
    const known = board.agents.get(name);
    const events: BoardEvent[] = known ? [] : [{ type: "agent.added", name }];
    if (skills || strengths !== undefined) {
      events.push({
        type: "agent.described",
        name,
        skills: skills ?? known?.skills,
        strengths: strengths ?? known?.strengths,
      });
    }
    return { events };
  });
  return name;
}

function checkDescription(description: Description): Description {
  const skills = description.skills && toSkills(description.skills);
  const strengths = description.strengths?.trim();
  for (const skill of skills ?? []) checkLabel(skill, "skill");
  if (skills && skills.length > MAX_SKILLS) {
    throw badInput(`${skills.length} skills were given; the limit is ${MAX_SKILLS}.`, "Give fewer, broader ones.");
  }
  if ([...(strengths ?? "")].length > MAX_STRENGTHS_CHARACTERS) {
    throw badInput(
      `The strengths are over the limit of ${MAX_STRENGTHS_CHARACTERS} characters.`,
      "Say them in a line.",
    );
  }
  return { skills, strengths };
}

export async function removeAgent(context: Context, input: string): Promise<string> {
  const name = checkRecipient(input, context);
  if (name === HUMAN || hostNamed(name)) {
    throw new BridgeError(
      "NOT_ALLOWED",
      `${name} is built in, and always known.`,
      "Only names that were added can be removed.",
    );
  }
  if (context.config.agents.has(name)) {
    throw new BridgeError("NOT_ALLOWED", `${name} is defined in ${context.paths.config}.`, "Remove it from that file.");
  }
  await act(context, ({ board }) => {
    const task = board.tasks
      .values()
      .find((task) => isOpen(task) && [task.to, task.from, nameInRole("reviewer", task)].includes(name));
    if (!task) return { events: [{ type: "agent.removed" as const, name }] };
    throw new BridgeError(
      "CONFLICT",
      `${name} has a part in task ${task.id}, which is open.`,
      `Finish, reassign or cancel it first: \`agentbridge show ${task.id}\`.`,
    );
  });
  return name;
}

/** Gives the caller's session another name, for its commands, its hooks and its MCP calls alike. */
export async function join(context: Context, input: string): Promise<string> {
  const name = checkAgentName(input);
  const { actor, runLevel, host } = context.caller;
  const { session } = actor;
  if (name === HUMAN || runLevel) {
    const message = runLevel
      ? "A headless run keeps the name that it was launched for."
      : "An agent's session cannot act as human.";
    throw new BridgeError("NOT_ALLOWED", message, "Run `agentbridge whoami`.");
  }
  if (session === undefined) {
    throw badInput(
      host
        ? `${host.name} has not told this command which session it runs in.`
        : "This command is not inside an agent's session.",
      `Start the agent with AGENTBRIDGE_AGENT=${name} in its environment, or add --as ${name} to each command.`,
    );
  }
  await act(context, ({ board }) => {
    const [held] = board.tasks.where(
      ({ status, holder }) => status === "working" && holder?.session === session && holder.name !== name,
    );
    if (held) {
      const message = `This session holds task ${held.id} as ${held.holder?.name}.`;
      throw new BridgeError("CONFLICT", message, `Finish it first, or run \`agentbridge release ${held.id}\`.`);
    }
    const added: BoardEvent[] = board.agents.has(name) ? [] : [{ type: "agent.added", name }];
    return { events: [...added, { type: "session.joined" as const, session, name }] };
  });
  return name;
}
