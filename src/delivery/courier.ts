import { noteFault, noting } from "../base/faults.ts";
import { SYSTEM } from "../base/names.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { landingSession } from "../board/model/landing.ts";
import type { Run } from "../board/model/run.ts";
import type { BoardView } from "../board/model/view.ts";
import { isAsked, runForAnswer } from "../runs/by-answer.ts";
import { fallbacksFor } from "../runs/fallback.ts";
import { Loop, type Track, type Turn, UnderWay } from "../runs/loop.ts";
import { record, type Supervisor } from "../runs/monitor.ts";
import type { Grant } from "../runs/rights/grant.ts";
import { loadConfig } from "../settings/config.ts";
import { type Env, pathsOf } from "../settings/paths.ts";
import { boardViewOf, openStore } from "../store/board-store.ts";
import { recordPresence } from "../store/sessions/presence-files.ts";
import { tryLock } from "../system/lock.ts";
import { thisProcess } from "../system/process-table.ts";
import { alert } from "./alert.ts";
import type { FindNeeds } from "./event-hooks/needs.ts";
import { doHousekeeping } from "./housekeeping.ts";
import { holdEvents, launch, liftEvents } from "./launch.ts";
import { leaveWaiter } from "./leave-waiter.ts";
import { giveUpOn, Suspects } from "./lost.ts";
import { hasTurn, plan } from "./plan.ts";
import { planLandings } from "./plan-landings.ts";
import { COURIER_LOCK_STALE_MS, locksFor, schedule } from "./start-courier.ts";
import { type Item, isAboutTask, refOf, type Step, soonest } from "./step.ts";
import { tidyIfDue } from "./tidy.ts";
import { turnKeeper } from "./turns.ts";
import { stampOf } from "./waiting/tickets.ts";
import { wakeSession } from "./wake.ts";

export interface Courier extends Supervisor {
  /** Commits what `decide` gives on the newest state, in the bridge's own name. */
  record(decide: (view: BoardView) => BoardEvent[]): Promise<void>;
}

/** A run or a workflow that the command which starts a courier hands over to it, so that it runs in that command's environment. */
interface CourierArgs extends Pick<Grant, "isPersons"> {
  run?: string;
  workflow?: string;
  /** The folder of that command. */
  from?: string;
}

/**
 * Drains the outbox, supervises the runs that it starts, and returns when nothing is left to do soon. Several couriers
 * may run at once: each step is decided again inside its commit, so only one of them takes it.
 */
export async function runCourier(env: Env, handedOver: CourierArgs, findNeeds: FindNeeds): Promise<void> {
  const paths = pathsOf(env);
  const store = openStore(paths.data, (warning) => noteFault("using the board", warning), paths.remote);
  const stop = new AbortController();
  const loop = new Loop(store, stop.signal);
  const courier: Courier = {
    store,
    paths,
    env,
    envFolder: handedOver.from,
    config: await loadConfig(paths),
    signal: stop.signal,
    loop,
    hasTurn: (waiting) => hasTurn(waiting, boardViewOf(store), courier),
    record: (decide) => record({ store }, decide),
  };
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => stop.abort("its courier was stopped"));

  const underWay = new UnderWay(loop, "doing a courier's work");
  const { track } = underWay;
  const suspects = new Suspects();
  const tendHooks = hookTender(courier, track, findNeeds);
  const inTurn = turnKeeper(courier);
  const locks = new Map<string, () => void>();
  let areSettingsFresh = true;

  const turn: Turn = async () => {
    // A board that has been deleted must not be brought back from memory.
    while (!stop.signal.aborted && store.hasFolder()) {
      const stamp = stampOf(paths);
      await store.refresh();
      if (!areSettingsFresh)
        courier.config = (await loadConfig(paths).catch(noting("reading the settings again"))) ?? courier.config;
      areSettingsFresh = false;
      tendHooks();
      const view = boardViewOf(store);
      const seen = store.position.id;
      const planned = suspects.weigh(plan(view, courier), view.now);
      const steps = inTurn(planned, view.now);
      const due = steps.find(({ at }) => at <= view.now);
      if (due) {
        await take(due, courier, track);
        // What it has set going comes first, as an agent's start is what somebody waits for.
        await new Promise((resolve) => setImmediate(resolve));
        continue;
      }
      await schedule(planned, courier);
      const awaited = steps.map((step) => (suspects.has(step) ? { ...step, at: view.now } : step));
      // Look once more after letting go: a sender that saw the lock has started no courier.
      if (await holdOnly(locksFor(awaited, courier, view.now), locks)) continue;
      // Work that has ended since the plan was made may have left more to do.
      if (store.position.id !== seen) continue;
      if (locks.size > 0 || !underWay.isEmpty) return soonest(steps) - view.now;
      await leaveWaiter(planned, courier, view.now, stamp).catch(noting("leaving a process to wait"));
      return "done";
    }
    if (!store.hasFolder()) stop.abort("its board was deleted");
    return "done";
  };

  try {
    if (handedOver.run) await adopt(handedOver, courier, track);
    if (handedOver.workflow) await takeWorkflow({ workflow: handedOver.workflow }, courier, track, true);
    await loop.until(turn);
  } finally {
    await holdOnly([], locks);
    await underWay.ended();
    await loop.ended();
  }
  await tidyIfDue(courier).catch(noting("letting snapshots and worktrees expire"));
}

/** Takes those of the wanted locks that are free, and lets go of all others. Returns whether it has let go of any. */
async function holdOnly(wanted: string[], held: Map<string, () => void>): Promise<boolean> {
  const unwanted = [...held].filter(([path]) => !wanted.includes(path));
  for (const [path, unlock] of unwanted) {
    unlock();
    held.delete(path);
  }
  for (const path of wanted.filter((path) => !held.has(path))) {
    const unlock = await tryLock(path, { waitMs: 0, staleMs: COURIER_LOCK_STALE_MS });
    if (unlock) held.set(path, unlock);
  }
  return unwanted.length > 0;
}

/** Has the event hooks catch up whenever the journal has moved, also while they ran: a writer then starts no courier. */
function hookTender(courier: Courier, track: Track, findNeeds: FindNeeds): () => void {
  let seen: string | null | undefined;
  let isBusy = false;
  return () => {
    const { id } = courier.store.position;
    if (isBusy || id === seen || courier.config.eventHooks.length === 0) return;
    [seen, isBusy] = [id, true];
    const work = import("./event-hooks/run.ts").then(({ runEventHooks }) => runEventHooks(courier, findNeeds));
    track(work.finally(() => (isBusy = false)));
  };
}

async function take(step: Step, courier: Courier, track: Track): Promise<void> {
  switch (step.kind) {
    case "wake":
      return wakeSession(step, courier, track);
    case "housekeeping":
      return void (await doHousekeeping(courier.store));
    case "launch":
      return launch(step, courier, track);
    case "alert":
      return alert(courier, track);
    case "hold":
      return holdBack(step, courier);
    case "lift":
      return courier.record((view) =>
        plan(view, courier).flatMap((fresh) => (fresh.kind === "lift" ? liftEvents(fresh.items) : [])),
      );
    case "adopt":
      return adopt({ run: step.run.id }, courier, track);
    case "drive":
      return takeWorkflow(step, courier, track);
    case "land":
      return takeLanding(step, courier, track);
    case "check":
      return giveUpOn(step, courier);
    case "wait":
      return;
  }
}

/** What waits for an agent that cools down goes to its fallback, if it has one. The rest is marked as held. */
async function holdBack({ hold, items }: Extract<Step, { kind: "hold" }>, courier: Courier): Promise<void> {
  const mayMove =
    hold.reason === "cooldown" &&
    items.filter(isAboutTask).some(({ about }) => fallbacksFor(about, "RATE_LIMITED", courier.config).length > 0);
  if (mayMove) await (await import("./fall-back.ts")).fallBack(items, "RATE_LIMITED", courier);
  const met = new Set(items.map((item) => JSON.stringify(refOf(item))));
  const isMet = (item: Item) => met.has(JSON.stringify(refOf(item)));
  await courier.record((view) =>
    plan(view, courier).flatMap((fresh) =>
      fresh.kind === "hold" ? holdEvents(fresh.items.filter(isMet), fresh.hold) : [],
    ),
  );
}

async function adopt({ run: id = "", isPersons }: CourierArgs, courier: Courier, track: Track): Promise<void> {
  let adopted: Run | undefined;
  await courier.record(({ board }) => {
    const run = board.runs.get(id);
    adopted = run?.job && (run.unattended || !run.supervisor) ? run : undefined;
    return adopted ? [{ type: "run.adopted", run: id, supervisor: thisProcess() }] : [];
  });
  if (isAsked(adopted)) track(runForAnswer(adopted, { isPersons }, courier));
}

async function takeLanding(
  { task: id, phase, beatAt }: Extract<Step, { kind: "land" }>,
  courier: Courier,
  track: Track,
): Promise<void> {
  let isTaken = false;
  await courier.record((view) => {
    const isSame = (step: Step) =>
      step.kind === "land" && step.task === id && step.phase === phase && step.beatAt === beatAt;
    isTaken = planLandings(view, courier).some((step) => isSame(step) && step.at <= view.now);
    return isTaken ? [{ type: "landing.driven", task: id, driver: thisProcess() }] : [];
  });
  const task = isTaken ? courier.store.state.tasks.get(id) : undefined;
  if (!task) return;
  // The board's own record goes on changing.
  const taken = { ...task };
  recordPresence(courier.paths.data, { name: SYSTEM, session: landingSession(id) });
  track(import("../landing/drive.ts").then(({ drive }) => drive(taken, phase, courier)));
}

async function takeWorkflow(
  { workflow: id, beatAt }: { workflow: string; beatAt?: number },
  courier: Courier,
  track: Track,
  isHandedOver = false,
): Promise<void> {
  let isTaken = false;
  await courier.record((view) => {
    const isDue = plan(view, courier).some(
      (step) => step.kind === "drive" && step.workflow === id && step.beatAt === beatAt,
    );
    isTaken = isDue || (isHandedOver && view.board.workflows.has(id));
    return isTaken ? [{ type: "workflow.driven", workflow: id, driver: thisProcess() }] : [];
  });
  if (isTaken) track(import("../workflows/drive.ts").then(({ drive }) => drive(id, courier)));
}
