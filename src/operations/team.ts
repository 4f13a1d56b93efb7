import { BridgeError } from "../board/errors.ts";
import { checkAgentName } from "../board/input.ts";
import { nameInRole } from "../board/lifecycle.ts";
import { lastSeen, sessionState } from "../board/presence.ts";
import { HUMAN, isClaimable, isOpen } from "../board/task.ts";
import { hostNamed } from "../hosts/registry.ts";
import { act, type Bridge, noteRead, situationOf } from "./bridge.ts";
import { checkRecipient } from "./introductions.ts";
import { openTasks } from "./read.ts";

export interface Teammate {
  name: string;
  /** `away` is no open session that we know of. */
  state: "busy" | "idle" | "away";
  seenAt: number;
  working: string[];
  waiting: number;
  /** Whether there is a program to launch it with. */
  wakeable: boolean;
}

/** Everyone who has acted, been added or configured, or has work here. */
export async function agents(bridge: Bridge): Promise<Teammate[]> {
  await noteRead(bridge);
  const situation = situationOf(bridge);
  const { board, actor } = situation;
  const { config } = bridge;
  const tasks = openTasks(bridge);
  const { programOf } = await import("../runs/permit.ts");
  const names = new Set([
    ...board.agents.keys(),
    ...config.agents.keys(),
    ...tasks.flatMap(({ to }) => to ?? []),
    actor.name,
    "claude",
    "codex",
    HUMAN,
  ]);
  return [...names].sort().map((name) => {
    const states = [...board.sessions.values()]
      .filter((session) => session.name === name)
      .map(({ id }) => sessionState(id, situation));
    const own = tasks.filter(({ to }) => to === name);
    return {
      name,
      state: (["busy", "idle"] as const).find((state) => states.includes(state)) ?? "away",
      seenAt: name === actor.name ? situation.now : lastSeen({ name }, situation),
      working: own.filter(({ status }) => status === "working").map(({ id }) => id),
      waiting: own.filter(isClaimable).length,
      wakeable: config.wake.enabled && typeof programOf(name, bridge) !== "string",
    };
  });
}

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
