import { messageOf } from "../base/errors.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { lastWindowOf } from "../board/model/meters.ts";
import { type Run, tasksOfRun } from "../board/model/run.ts";
import type { Task } from "../board/model/task.ts";
import type { LaunchRequest } from "../hosts/launch/launcher.ts";
import { withApproved } from "../runs/approval/places.ts";
import { BOARD_COMMANDS } from "../runs/board-commands.ts";
import { runBriefing } from "../runs/briefing.ts";
import { ownShare } from "../runs/budget.ts";
import { ContextMeter, needsSummary } from "../runs/context-meter.ts";
import { hasFallback } from "../runs/cooldown.ts";
import { denialNotes, leftOutNotes } from "../runs/denials.ts";
import { launchOnce } from "../runs/launch-once.ts";
import { RunMonitor, recordEnd, recordNotes } from "../runs/monitor.ts";
import { lastRunIn, usedBefore } from "../runs/past.ts";
import { logPathOf, RunFiles } from "../runs/process/run-files.ts";
import { baseRequest } from "../runs/rights/environment.ts";
import { isSessionOf } from "../runs/rights/job-permit.ts";
import { standingIn } from "../runs/rights/ownership.ts";
import type { Permit } from "../runs/rights/permit.ts";
import { constitutionForRun } from "../settings/constitution-file.ts";
import { boardViewOf } from "../store/board-store.ts";
import { announceLaunch } from "./alert.ts";
import type { Courier, Track } from "./courier.ts";
import { wakePrompt } from "./prompt.ts";
import { endOfRun, type Outcome } from "./run-end.ts";
import type { Item } from "./step.ts";

export interface WokenRun {
  run: Run;
  permit: Permit;
  items: Item<Task>[];
}

/** Runs an agent for items that waited for it, and records what follows from its end. */
export async function carryOut(woken: WokenRun, courier: Courier, track: Track): Promise<void> {
  const { id } = woken.run;
  const monitor = new RunMonitor(id, courier);
  try {
    const outcome = await execute(woken, monitor, courier, track).catch(
      (error): Outcome => ({ ending: `could not start (${messageOf(error)})`, output: "", status: "failed" }),
    );
    await recordEnd(courier, (view) => endOfRun(id, outcome, view, courier.config));
  } finally {
    await monitor.close();
  }
}

export function launchAttempts(run: Run, outcome: "dispatching" | "launch_started", detail = run.id): BoardEvent[] {
  return run.items.map((item) => ({ type: "delivery.attempted", ...item, channel: "launch", outcome, detail }));
}

async function execute(woken: WokenRun, monitor: RunMonitor, courier: Courier, track: Track): Promise<Outcome> {
  const { run, permit, items } = woken;
  const { agent, launcher, folder, level } = permit;
  // At once, since the agent's own commands follow.
  const note = (...events: BoardEvent[]) => void recordNotes(run.id, courier, events);
  const request = await requestFor(woken, courier);
  const before = launcher.cumulative && request.session && (await usedBefore(courier.store, request.session.id));
  const startedAt = Date.now();
  const files = new RunFiles(run.id, courier);
  files.report({ type: "start", runId: run.id, agent, model: request.model, attempt: 1 });
  let conversation: string | undefined;
  const meter = new ContextMeter(run, permit, monitor, courier);
  const checked = await withApproved(permit, request, courier.paths);
  const launched = await launchOnce(checked.permit, checked.request, {
    ...{
      files,
      signal: monitor.signal,
      timeoutSeconds: permit.settings.timeoutSeconds ?? courier.config.wake.timeoutSeconds,
    },
    onStart() {
      track(announceLaunch(permit, items, courier));
      const lack = standingIn(folder, courier) === "own" ? "" : ", without the variables of a shell in its project";
      const receipts = launchAttempts(run, "launch_started", `${run.id}, at the ${level} level${lack}`);
      note({ type: "run.launched", run: run.id, folder, level }, ...receipts);
    },
    onEvent(event, { sessionId }) {
      if (sessionId && !conversation) {
        conversation = sessionId;
        note({ type: "run.identified", run: run.id, conversation });
      }
      // Hosts retry for minutes, in which the fallback could be at work.
      const isWorthLeaving =
        event.type === "retry" && event.code === "RATE_LIMITED" && hasFallback(agent, courier.config);
      return isWorthLeaving ? { ...event, ending: "was rate-limited" } : meter.take(event);
    },
  }).finally(() => files.close());
  const { account, ending, tail } = launched;
  const error = await meter.close(launched.error);

  const usage = ownShare(account.usage, before, launcher.cumulative);
  return {
    ...{ ending, error, output: tail, logPath: logPathOf(courier.paths.data, run.id) },
    status: error?.code === "ABORTED" && monitor.signal.aborted ? "canceled" : error ? "failed" : "completed",
    last: {
      agent,
      account: permit.account,
      model: account.model ?? request.model,
      launches: 1,
      durationMs: Date.now() - startedAt,
      usage,
    },
    sessionUsage: launcher.cumulative && { ...before, ...account.usage },
    notes: [
      ...monitor.takeNotes(),
      ...denialNotes(run, tasksOfRun(run), account.denied, files.redactor),
      ...leftOutNotes(run, tasksOfRun(run), checked.leftOut),
    ],
  };
}

async function requestFor({ run, permit, items }: WokenRun, courier: Courier): Promise<LaunchRequest> {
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
  return {
    ...base,
    prompt: (await wakePrompt(items, permit, store, constitution)) + (await runBriefing(view, store, config)),
    session: id && isUsable && isSessionOf(permit.launcher, id) ? { id } : undefined,
    commands: [...BOARD_COMMANDS.map((command) => `agentbridge ${command}`), ...base.commands],
    dataFolder: paths.data,
    lastWindow: lastWindowOf(store.state, run.id),
  };
}

/** Only on a first launch: if the conversation cannot be resumed, the retry starts a new one. */
function conversationToResume(items: Item<Task>[]): string | undefined {
  const isReply = ({ notice }: Item<Task>) =>
    (notice.kind === "answer" || notice.kind === "changes") && notice.launches === 1;
  return items.find((item) => isReply(item) && item.about.conversation)?.about.conversation;
}
