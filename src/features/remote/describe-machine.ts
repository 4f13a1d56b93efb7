import type { Board } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { DESCRIBE_AGAIN_AFTER } from "../../board/model/machines.ts";
import { projectAdded } from "../../board/model/projects.ts";
import { isOnBoard, locate, projectAt } from "../../context/locate.ts";
import { record } from "../../runs/monitor.ts";
import { programOf } from "../../runs/rights/permit.ts";
import type { Settings } from "../../settings/config.ts";
import { knownFolders } from "../../settings/known-folders.ts";
import type { BoardStore } from "../../store/board-store.ts";
import { originOf } from "../../worktree/origin.ts";
import { providers } from "../team/providers.ts";

/** Tells the team which agents this machine can launch, and which projects it has, where that is news. */
export async function describeMachine(
  store: BoardStore,
  settings: Settings,
  name: string,
  { isJoining = false } = {},
): Promise<void> {
  const commitIfAny = async (events: (board: Board) => BoardEvent[]) => {
    if (events(store.state).length > 0) await record({ store }, ({ board }) => events(board));
  };
  // One at a time, since each may take a name.
  for (const folder of knownFolders(settings.paths)) await commitIfAny((board) => checkoutIn(folder, board));

  const agents = (await providers(settings))
    .map((provider) => provider.name)
    .filter((agent) => settings.config.wake.enabled && typeof programOf(agent, settings) !== "string");
  await commitIfAny((board) => {
    const projects = [...board.projects.values()].flatMap((project) => (project.machine ? [] : project.name));
    const known = board.machines.get(name);
    const isSame = JSON.stringify([known?.agents, known?.projects]) === JSON.stringify([agents, projects]);
    const isFresh = Date.now() - Date.parse(known?.describedAt ?? "") < DESCRIBE_AGAIN_AFTER;
    const isNews = known?.hasLeft ? isJoining : !(isSame && isFresh);
    return isNews ? [{ type: "machine.described", name, agents, projects }] : [];
  });
}

/** Other machines can match only a checkout that has a remote. */
function checkoutIn(folder: string, board: Board): BoardEvent[] {
  const location = locate(folder);
  const project = location.repository && projectAt(location, board);
  if (!project || (isOnBoard(project, board) && project.remote)) return [];
  const remote = originOf(project.root);
  return remote ? [projectAdded({ ...project, remote })] : [];
}
