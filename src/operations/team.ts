import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { badInput, checkAgentName } from "../board/input.ts";
import { nameInRole } from "../board/lifecycle.ts";
import { HUMAN, isOpen } from "../board/task.ts";
import { hostNamed } from "../hosts/registry.ts";
import { act, type Bridge } from "./bridge.ts";
import { checkRecipient } from "./introductions.ts";

export async function addAgent(bridge: Bridge, input: string): Promise<string> {
  const name = checkAgentName(input);
  await act(bridge, ({ board }) => ({
    events: board.agents.has(name) ? [] : [{ type: "agent.added" as const, name }],
  }));
  return name;
}

export async function removeAgent(bridge: Bridge, input: string): Promise<string> {
  const name = checkRecipient(input, bridge);
  if (name === HUMAN || hostNamed(name)) {
    throw new BridgeError(
      "NOT_ALLOWED",
      `${name} is built in, and always known.`,
      "Only names that were added can be removed.",
    );
  }
  if (bridge.config.agents.has(name)) {
    throw new BridgeError("NOT_ALLOWED", `${name} is defined in ${bridge.paths.config}.`, "Remove it from that file.");
  }
  await act(bridge, ({ board }) => {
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
export async function join(bridge: Bridge, input: string): Promise<string> {
  const name = checkAgentName(input);
  const { actor, runLevel, host } = bridge.caller;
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
  await act(bridge, ({ board }) => {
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
