// Runs that are woken for items in the outbox, and report through the board like any session.

import { noting } from "../base/faults.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Run, RunErrorCode } from "../board/model/run.ts";
import { routeFor } from "../board/model/run-options.ts";
import { handsOverWork, type Task } from "../board/model/task.ts";
import { wasNeverUsable } from "../board/runs/end-on-board.ts";
import { endOfRun } from "../board/runs/run-end.ts";
import { BOARD_COMMANDS } from "../runs/board-commands.ts";
import { runBriefing } from "../runs/briefing.ts";
import { needsSummary } from "../runs/context-meter.ts";
import { fallbacksFor } from "../runs/fallback.ts";
import type { Track } from "../runs/loop.ts";
import { recordEnd } from "../runs/monitor.ts";
import { lastRunIn } from "../runs/past.ts";
import type { Instructions, Reporting } from "../runs/reporting.ts";
import { baseRequest } from "../runs/rights/environment.ts";
import { standingIn } from "../runs/rights/ownership.ts";
import type { Permit } from "../runs/rights/permit.ts";
import { isSessionOf } from "../runs/rights/shape.ts";
import { superviseRun } from "../runs/supervise-run.ts";
import { constitutionForRun } from "../settings/constitution-file.ts";
import { boardViewOf } from "../store/board-store.ts";
import { announceLaunch } from "./alert.ts";
import type { Courier } from "./courier.ts";
import { wakePrompt } from "./prompt.ts";
import { hasEars } from "./reach.ts";
import type { Item } from "./step.ts";

export interface WokenRun {
  run: Run;
  permit: Permit;
  items: Item<Task>[];
  /** Takes its launch out of the hour's count again. */
  uncount?(): void;
}

export function runForBoard({ run, permit, items, uncount }: WokenRun, courier: Courier, track: Track): Promise<void> {
  const work = items.filter(({ notice }) => handsOverWork(notice.kind)).map(({ about }) => about);
  const hasHeir = (code: RunErrorCode) => work.some((task) => fallbacksFor(task, code, courier.config).length > 0);
  const reporting: Reporting = {
    permit,
    // A fallback gets the task itself, with a brief, and so may be an open session or the person.
    routes: () => [{ ...routeFor(run.options, run.agent), minRemainingPercent: undefined }],
    hasHeir,
    hasEars: () => hasEars(run, courier.store.state, courier.config),
    instructions: (placed) => instructionsFor({ run, permit: placed, items }, courier),
    onStart({ level }) {
      track(announceLaunch(permit, items, courier));
      const isOwn = standingIn(permit.folder, courier) === "own";
      const lack = isOwn ? "" : ", without the variables of a shell in its project";
      return launchAttempts(run, "launch_started", `${run.id}, at the ${level} level${lack}`);
    },
    async finish(outcome, notes) {
      if (wasNeverUsable(outcome)) uncount?.();
      // The cooldown hands on the tasks that have no fallback of their own, with those that come later.
      const heirs = work.some(({ options }) => options?.fallbackOn)
        ? await (await import("./fall-back.ts")).heirsOf(run, outcome, courier).catch(noting("finding a fallback"))
        : undefined;
      const mayMove =
        outcome.error?.code === "RATE_LIMITED" && outcome.coolUntil !== undefined && hasHeir("RATE_LIMITED");
      await recordEnd(courier, (view) => [
        ...(view.board.runs.has(run.id) ? notes : []),
        ...endOfRun(run, { ...outcome, heirs, mayMove }, view, courier.config.wake.launchesPerItem),
      ]);
    },
  };
  return superviseRun(run, reporting, {}, courier);
}

export function launchAttempts(run: Run, outcome: "dispatching" | "launch_started", detail = run.id): BoardEvent[] {
  return run.items.map((item) => ({ type: "delivery.attempted", ...item, channel: "launch", outcome, detail }));
}

async function instructionsFor({ run, permit, items }: WokenRun, courier: Courier): Promise<Instructions> {
  const { store, config, paths } = courier;
  const view = { ...boardViewOf(store), actor: { name: run.agent }, project: run.project };
  const root = store.state.projects.get(run.project)?.root ?? permit.folder;
  const constitution = constitutionForRun([permit.folder, root], courier);
  const base = baseRequest(permit, { runId: run.id, toolsets: ["board", "coder"] }, courier);
  const id = conversationToResume(items);
  const earlier = id === undefined ? undefined : await lastRunIn(store, id);
  // A new session gets the task's thread when it claims it.
  const isUsable =
    !permit.launcher.lacks.continue &&
    !needsSummary(earlier?.context, permit, config) &&
    earlier?.end?.last?.account === permit.account;
  const request = {
    ...base,
    prompt: (await wakePrompt(items, permit, courier, constitution)) + (await runBriefing(view, store, config)),
    session: id && isUsable && isSessionOf(permit.launcher, id) ? { id } : undefined,
    commands: [...BOARD_COMMANDS.map((command) => `agentbridge ${command}`), ...base.commands],
    dataFolder: paths.data,
  };
  return { request };
}

/** Whether the person has just given back a task that they had taken over. */
function wasAttached({ thread = [] }: Task): boolean {
  const moves = thread.filter(({ kind }) => kind === "attach" || kind === "release" || kind === "reopen");
  return moves.at(-1)?.kind === "release" && moves.at(-2)?.kind === "attach";
}

/** Only on a first launch: if the conversation cannot be resumed, the retry starts a new one. */
function conversationToResume(items: Item<Task>[]): string | undefined {
  const isReply = ({ about, notice: { kind, launches } }: Item<Task>) =>
    launches === 1 && (kind === "answer" || kind === "changes" || (kind === "task" && wasAttached(about)));
  return items.find((item) => isReply(item) && item.about.conversation)?.about.conversation;
}
