import { lookUp } from "../../base/look-up.ts";
import type { Task } from "../../board/model/task.ts";
import type { ProjectConfig } from "../../settings/config.ts";
import { projectConfig } from "../../settings/project-config.ts";
import { checkoutAt } from "../../worktree/layout.ts";
import type { WithBoard } from "./ledger.ts";

/** The settings of the project that a checkout belongs to. */
export function settingsAt(checkout: string, { project }: Pick<Task, "project">, site: WithBoard): ProjectConfig {
  if (Object.keys(site.config.projects).length === 0) return {};
  const root = checkoutAt(checkout)?.root ?? checkout;
  return projectConfig(root, site, lookUp(site.store.state.projects, project)?.formerRoots);
}

/** The project's, and those that the task's sender has added. */
export function checksOf(task: Task, checkout: string, site: WithBoard): string[] {
  return [...new Set([settingsAt(checkout, task, site).check ?? [], task.land?.checks ?? []].flat())];
}
