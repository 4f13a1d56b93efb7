// Dependencies say which step is ready, and the queue of runs when it may start. This only does what they call for.
import { messageOf } from "../base/errors.ts";
import { HEARTBEAT } from "../base/time.ts";
import { WORKFLOW, type Workflow } from "../board/model/workflow.ts";
import { driverSession } from "../board/runs/liveness.ts";
import { type Turn, UnderWay } from "../runs/loop.ts";
import { record, type Supervisor } from "../runs/monitor.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import { forgetPresence, recordPresence } from "../store/sessions/presence-files.ts";
import { advance } from "./advance.ts";
import { finish } from "./finish.ts";
import { type Flow, isMine, type Progress } from "./flow.ts";
import { type Graph, graphOf } from "./graph.ts";
import { followWorkTree } from "./place.ts";
import { readCopy, readStarted } from "./started.ts";

interface Driving {
  /** Set for a command that waits for the end, and prints it. A courier leaves once it has nothing to do. */
  onProgress?(progress: Progress): void;
  /** Spares reading the copy that was just written. */
  graph?: Graph;
}

/** Sees to a workflow whose driver this process is. `supervisor.signal` cancels it. */
export async function drive(id: string, supervisor: Supervisor, { onProgress, graph }: Driving = {}): Promise<void> {
  const { store, loop, paths } = supervisor;
  const flow = await openFlow(id, supervisor, graph, onProgress);
  if (!flow) return;
  const steps = new UnderWay(loop, "running a workflow's step");
  // For those who cannot see this process.
  const beat = () => store.hasFolder() && recordPresence(paths.data, { name: WORKFLOW, session: driverSession(id) });
  const heartbeat = setInterval(beat, HEARTBEAT);
  beat();
  try {
    await loop.until(() => doWhatIsDue(flow, steps, onProgress !== undefined));
  } finally {
    await steps.ended();
    clearInterval(heartbeat);
    forgetPresence(paths.data, driverSession(id));
  }
}

async function doWhatIsDue(flow: Flow, steps: UnderWay, isAwaited: boolean): ReturnType<Turn> {
  const { id, supervisor } = flow;
  const { store, signal } = supervisor;
  while (store.hasFolder()) {
    await store.refresh();
    const workflow = store.state.workflows.get(id);
    if (!workflow) break;
    if (signal.aborted && !workflow.stop) {
      const stop = { status: "canceled", reason: `It was canceled, as ${signal.reason}.` } as const;
      await record(supervisor, () => [{ type: "workflow.advanced", workflow: id, stop }]);
      continue;
    }
    if (isMine(workflow)) flow.started = followWorkTree(flow, supervisor);
    if (isMine(workflow) && (await advance(workflow, flow, steps.track, isAwaited))) continue;
    const isOver = steps.isEmpty && (isAwaited ? signal.aborted && !isMine(workflow) : await letGo(flow));
    return isOver ? "done" : undefined;
  }
  return "done";
}

async function openFlow(
  id: string,
  supervisor: Supervisor,
  known?: Graph,
  report: Flow["report"] = () => {},
): Promise<Flow | undefined> {
  const { copy = "", steps } = supervisor.store.state.workflows.get(id) ?? {};
  try {
    const started = followWorkTree({ id, copy, started: readStarted(copy, supervisor.paths) }, supervisor);
    const graph = known ?? graphOf(readCopy(copy, started, supervisor.paths), started.givens);
    if (graph.steps.length !== steps) throw new Error("Its saved copy has another number of steps now.");
    return { id, copy, graph, started, supervisor: await forFolder(started.cwd, supervisor), report };
  } catch (error) {
    await finish(id, { status: "failed", reason: messageOf(error) }, supervisor);
    return undefined;
  }
}

/** Returns whether this process is no longer its driver. */
async function letGo({ id, supervisor }: Flow): Promise<boolean> {
  const isHeld = () => {
    const workflow = supervisor.store.state.workflows.get(id);
    return workflow && isMine(workflow) ? workflow : undefined;
  };
  const isIdle = (workflow: Workflow | undefined) => workflow?.due.length === 0 && !workflow.stop;
  if (isIdle(isHeld()))
    await record(supervisor, () => (isIdle(isHeld()) ? [{ type: "workflow.driven", workflow: id }] : []));
  return !isHeld();
}
