import type { Board } from "./board.ts";
import { listOf, maybe, type Shape, text } from "./shapes.ts";

export type RoutingEvent =
  | { type: "agent.described"; name: string; skills?: string[]; strengths?: string }
  | { type: "coordinator.set"; project: string | null; name: string | null };

export const ROUTING_SHAPES: Record<RoutingEvent["type"], Shape> = {
  "agent.described": { name: text, skills: maybe(listOf(text)), strengths: maybe(text) },
  "coordinator.set": { project: maybe(text), name: maybe(text) },
};

export function evolveRouting(board: Board, event: RoutingEvent): void {
  if (event.type === "agent.described") {
    const { name, skills, strengths } = event;
    board.agents.set(name, { ...board.agents.get(name), name, skills, strengths });
  } else if (event.name) board.coordinators.set(event.project ?? "", event.name);
  else board.coordinators.delete(event.project ?? "");
}
