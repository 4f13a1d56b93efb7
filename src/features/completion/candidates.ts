import { HUMAN } from "../../base/names.ts";
import { isOpen } from "../../board/model/task.ts";
import { locate, projectAt } from "../../context/locate.ts";
import { HOSTS } from "../../hosts/registry.ts";
import { loadConfig } from "../../settings/config.ts";
import { type Env, pathsOf } from "../../settings/paths.ts";
import { openStore } from "../../store/board-store.ts";

export type Topic = "hosts" | "agents" | "projects" | "open tasks" | "closed tasks";

export interface Completion {
  word: string;
  description?: string;
}

/** What a shell may offer. Pressing Tab stores nothing, and is no receipt and no sign of life. */
export async function candidates(topic: Topic, env: Env, cwd: string): Promise<Completion[]> {
  const hosts = HOSTS.map(({ name }) => name);
  if (topic === "hosts") return sorted(hosts);

  const paths = pathsOf(env);
  const store = openStore(paths.data, () => {});
  await store.refresh();
  const board = store.state;
  if (topic === "projects") return sorted([...board.projects.keys()]);
  if (topic === "agents") {
    const { agents } = await loadConfig(paths);
    return sorted([...hosts, ...agents.keys(), ...board.agents.keys(), HUMAN]);
  }
  const here = projectAt(locate(cwd), board)?.name;
  return board.tasks
    .values()
    .filter((task) => isOpen(task) === (topic === "open tasks") && (!here || !task.project || task.project === here))
    .sort((a, b) => Number(b.id) - Number(a.id))
    .map(({ id, subject }) => ({ word: id, description: subject }));
}

function sorted(names: string[]): Completion[] {
  return [...new Set(names)].sort().map((word) => ({ word }));
}
