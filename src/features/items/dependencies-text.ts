import { firstFew } from "../../base/text.ts";
import { blockedBy, namedTasks } from "../../board/inbox/dependencies.ts";
import type { Action } from "../../board/model/lifecycle.ts";
import { isOpen, isUnclaimed, type Task } from "../../board/model/task.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import type { Context } from "../../context/context.ts";
import { place } from "../../replies/cells.ts";
import { changedPaths } from "./code-text.ts";
import { dependenciesOf } from "./dependencies.ts";
import { textOf } from "./read.ts";

export async function dependenciesJson(task: Task, context: Context) {
  const list = [];
  for (const dependency of await dependenciesOf(task, context)) {
    const { id, status, subject, to, project } = dependency;
    const result = dependency.result === undefined ? null : await textOf(context, dependency.result);
    list.push({ id, status, subject, to, project, result, changedFiles: await changedPaths(dependency, context) });
  }
  return list;
}

/** Such as `3 (working), 4 (completed in api)`. What is still missing comes first. */
export function dependencyList(task: Task, dependencies: Task[], most: number): string {
  const rank = ({ status }: Task) => (status === "completed" ? 2 : Number(isOpen({ status })));
  return firstFew(
    dependencies.toSorted((a, b) => rank(a) - rank(b)),
    most,
    ({ id, status, project }) => `${id} (${inWords(status)}${project === task.project ? "" : place(project)})`,
  );
}

/** What a change has done to the tasks that follow this one. */
export function consequences(task: Task, action: Action, { store }: Context): string[] {
  if (isOpen(task) && action !== "reopen") return [];
  const followers = store.state.tasks.following(task.id).filter(isOpen);
  const say = (lead: string, tasks: Task[]) =>
    tasks.length > 0 ? [`${lead} ${namedTasks(tasks.map(({ id }) => id).sort((a, b) => Number(a) - Number(b)))}.`] : [];
  const waiting = followers.filter((follower) => blockedBy(follower).includes(task.id));
  const begun = followers.filter((follower) => !isUnclaimed(follower));
  if (action === "reopen")
    return [...say("Until it completes, it holds back", waiting), ...say("Work goes on with", begun)];
  if (task.status !== "completed") return say("Unless it is reopened, it holds back", waiting);
  return say(
    "That releases",
    followers.filter((follower) => isUnclaimed(follower) && !follower.held),
  );
}
