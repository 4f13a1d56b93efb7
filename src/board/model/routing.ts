import type { Board } from "./board.ts";

export type RoutingEvent =
  | { type: "agent.described"; name: string; skills?: string[]; strengths?: string }
  | { type: "coordinator.set"; project: string | null; name: string | null };

export function evolveRouting(board: Board, event: RoutingEvent): void {
  if (event.type === "agent.described") {
    const { name, skills, strengths } = event;
    board.agents.set(name, { ...board.agents.get(name), name, skills, strengths });
  } else if (event.name) board.coordinators.set(event.project ?? "", event.name);
  else board.coordinators.delete(event.project ?? "");
}

export const MAX_SKILLS = 50;
export const MAX_STRENGTHS_CHARACTERS = 500;

export interface Profile {
  skills: string[];
  strengths: string | null;
}

/** Skills ignore letter case and spacing. */
export function toSkills(words: string[]): string[] {
  return [...new Set(words.map((word) => word.normalize().replace(/\s+/g, " ").trim().toLowerCase()))].filter(Boolean);
}
