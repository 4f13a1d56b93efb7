// Who is looking, and at which project.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Shape } from "../../results/named.ts";
import { pathOf, type Query } from "./api.ts";
import { storedCell, useCell } from "./cell.ts";
import { type Loaded, useResource } from "./resource.ts";

export const chosenProject = storedCell("sessionStorage", "project");
export const Viewer = createContext<Shape<"Me"> | undefined>(undefined);

export function useMe(): Shape<"Me"> {
  const me = useContext(Viewer);
  if (!me) throw new Error("A view was drawn before the server said who is looking.");
  return me;
}

/** The switcher's project. Empty stands for all. */
export function useProject(): string {
  const chosen = useCell(chosenProject);
  return useMe().projects.some(({ name }) => name === chosen) ? chosen : "";
}

/** Where new things go unless the form says otherwise. Empty stands for no project. */
export function useHomeProject(): string {
  const { project } = useMe();
  return useProject() || (project ?? "");
}

/** A list, for the switcher's project. */
export function useList<Data>(name: string, query: Query = {}, staleness?: "time" | "never"): Loaded<Data> {
  const project = useProject();
  return useResource<Data>(pathOf(name, { project, all: !project, ...query }), staleness);
}

export const FIRST_NEEDS = 50;

export function useNeeds(limit = FIRST_NEEDS): Loaded<Shape<"Needs">> {
  return useList("needs", { limit }, "time");
}

export function useAgents(): Loaded<Shape<"Agents">> {
  return useList("agents", {}, "time");
}
