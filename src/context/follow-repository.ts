import { noting } from "../base/faults.ts";
import { SYSTEM } from "../base/names.ts";
import type { Board } from "../board/model/board.ts";
import { type ProjectAdded, projectAdded } from "../board/model/projects.ts";
import type { Context } from "./context.ts";
import { isOnBoard, type Location, projectAt } from "./locate.ts";
import { twinOf } from "./recognise.ts";

/** What the board does not know yet about the project at a location. */
export function newsOfProject(location: Location, board: Board): ProjectAdded[] {
  const project = projectAt(location, board);
  const twin = location.repository && twinOf(location.repository, board);
  const absorbs = twin?.name === project?.name ? undefined : twin?.name;
  return project && (absorbs || !isOnBoard(project, board)) ? [projectAdded(project, absorbs)] : [];
}

/**
 * Tells the board that the caller's repository has moved, or has taken another's place. Even a read has to, since it
 * makes the folder one in which runs may start.
 */
export async function followRepository({ store, location, warn }: Context): Promise<void> {
  const projects = () => [...store.state.projects.values()].filter(({ machine }) => !machine);
  const changes = () =>
    newsOfProject(location, store.state).filter(({ name, root }) =>
      projects().some((project) => project.name === name || project.root === root),
    );
  const [change] = changes();
  if (!change) return;
  const former = projects().find(({ name, root }) => root === change.root && name !== change.name);
  await store
    .note(() => ({ actor: { name: SYSTEM }, events: changes() }))
    .catch(noting("recording where a project is"));
  if (!former) return;
  warn(
    `This is not the repository that was here as the project ${former.name}, so it is the project ${change.name}. ` +
      `If it is to have that one's tasks, run \`agentbridge project init ${former.name}\`.`,
  );
}
