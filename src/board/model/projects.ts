// The projects as this machine has them, and what follows one that moves.
import { lookUp } from "../../base/look-up.ts";
import type { Board, Project } from "./board.ts";
import type { EventContext } from "./events.ts";

/** Also restates a project that the board has, with the folder that it has now. */
export interface ProjectAdded extends Omit<Project, "machine" | "formerRoots"> {
  type: "project.added";
  /** Another project that has turned out to be this one. */
  absorbs?: string;
}

/** The checkout that a task is for from now on. Without one, it is the project's main one. */
export interface TaskRehomed {
  type: "task.rehomed";
  task: string;
  workTree?: string;
}

export type ProjectEvent = ProjectAdded | TaskRehomed;

const MAX_FORMER_ROOTS = 8;

export function projectAdded({ name, root, remote, mark }: Project, absorbs?: string): ProjectAdded {
  return { type: "project.added", name, root, remote, mark, absorbs };
}

export function evolveProjects(board: Board, event: ProjectEvent, { machine }: EventContext): void {
  if (event.type === "project.added") addProject(board, event, machine);
  else if (!machine) {
    const task = board.tasks.get(event.task);
    if (task) task.workTree = event.workTree ?? undefined;
  }
}

function addProject(board: Board, event: ProjectAdded, machine: string | undefined): void {
  const { name, root, absorbs } = event;
  const known = board.projects.get(name);
  const remote = event.remote ?? known?.remote;
  const absorbed = absorbs === name ? undefined : lookUp(board.projects, absorbs);
  if (absorbed) relabel(board, absorbed.name, name);
  if (machine && known && !known.machine) {
    known.remote ??= remote;
    return;
  }
  // Two machines have thought of one name for two repositories. The later one takes another with its next command.
  if (known && (machine ?? known.machine) && remote !== (known.remote ?? remote)) return;

  const own = known?.machine ? undefined : known;
  // Its archived tasks still name it.
  if (absorbed && !machine) evict(board, absorbed).mark = undefined;
  const mark = (machine ? undefined : event.mark) ?? (own?.root === root ? own.mark : undefined);
  for (const other of board.projects.values()) {
    if (other.root !== root || other === known) continue;
    const isRenamed = other.mark ? other.mark === mark : !(mark && own);
    if (isRenamed) board.projects.delete(other.name);
    else evict(board, other);
  }
  if (own && own.root !== root) move(board, own, root);
  board.projects.set(name, { name, root, remote, machine, mark, formerRoots: own?.formerRoots });
}

/** Another repository has its place. Until its own is seen again, it gets a path in which nothing can start. */
function evict(board: Board, project: Project): Project {
  move(board, project, `${project.root} (gone)`);
  return project;
}

function move(board: Board, project: Project, to: string): void {
  const { name, root: from, formerRoots = [] } = project;
  const moved = (path: string) =>
    path.startsWith(from) && /^([/\\]|$)/.test(path.slice(from.length)) ? to + path.slice(from.length) : path;
  for (const task of board.tasks.where((task) => task.project === name)) {
    task.workTree &&= moved(task.workTree);
    task.claimedIn &&= moved(task.claimedIn);
    const { stint, hold } = task.landing ?? {};
    if (stint) task.landing = { ...task.landing, stint: { ...stint, folder: moved(stint.folder) } };
    if (hold?.folder) task.landing = { ...task.landing, hold: { ...hold, folder: moved(hold.folder) } };
    if (task.code?.handIn)
      task.code = { ...task.code, handIn: { ...task.code.handIn, workTree: moved(task.code.handIn.workTree) } };
  }
  for (const reservation of board.reservations)
    if (reservation.project === name) reservation.workTree = moved(reservation.workTree);
  for (const run of board.runs.values()) {
    if (run.project !== name) continue;
    run.workTree = moved(run.workTree);
    run.job &&= { ...run.job, cwd: moved(run.job.cwd) };
    run.launched &&= { ...run.launched, folder: moved(run.launched.folder) };
  }
  project.root = to;
  project.formerRoots = [...formerRoots, from].slice(-MAX_FORMER_ROOTS);
}

function relabel(board: Board, from: string, to: string): void {
  const tasks = [
    ...board.tasks.where((task) => task.project === from || task.sentFrom === from),
    ...board.unread.values(),
  ];
  for (const task of tasks) if (task.sentFrom === from) task.sentFrom = to;
  const others = [board.posts, board.runs, board.sessions].flatMap((items) => [...items.values()]);
  for (const item of [...tasks, ...others, ...board.reservations]) if (item.project === from) item.project = to;
}
