import { SYSTEM } from "../../base/names.ts";
import type { Board } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { ALL } from "../../board/model/post.ts";
import { toSkills } from "../../board/model/routing.ts";
import { isOpen } from "../../board/model/task.ts";
import type { BoardData, Office, TaskItem } from "../../transfer/board-data.ts";
import type { Placement } from "./import-projects.ts";

/** A reply to an open task needs somebody to go to, even if the source has no list of agents. */
export function partiesTo(tasks: TaskItem[]): Set<string> {
  const names = new Set<string>();
  for (const { from, to, reviewer, requiredReviewer } of tasks.filter(isOpen))
    for (const name of [from, to, reviewer, requiredReviewer]) if (name) names.add(name);
  return names;
}

/** Fills in what the board does not know of its team. What it does know stands. */
export function teamEvents(data: BoardData, parties: Set<string>, placement: Placement, board: Board): BoardEvent[] {
  const coordinators = vacancies(data.coordinators, board.coordinators, placement);
  const names = new Set([...[...data.agents, ...coordinators].map(({ name }) => name), ...parties]);
  const events: BoardEvent[] = [];
  for (const name of names) {
    if (name && name !== SYSTEM && name !== ALL && !board.agents.has(name)) events.push({ type: "agent.added", name });
  }
  for (const { name, skills = [], strengths } of new Map(data.agents.map((agent) => [agent.name, agent])).values()) {
    const known = board.agents.get(name);
    const isDescribed = known?.skills !== undefined || known?.strengths !== undefined;
    if (isDescribed || name === SYSTEM || name === ALL || (skills.length === 0 && !strengths)) continue;
    events.push({ type: "agent.described", name, skills: skills.length > 0 ? toSkills(skills) : undefined, strengths });
  }
  return [...events, ...coordinators.map((office) => ({ type: "coordinator.set" as const, ...office }))];
}

/** Those of the source's offices that nobody holds here. */
export function vacancies(offices: Office[], held: Map<string, string>, placement: Placement): Office[] {
  return offices
    .map(({ project, name }) => ({ project: placement.projectFor(project), name }))
    .filter(({ project }) => !held.has(project ?? ""));
}
