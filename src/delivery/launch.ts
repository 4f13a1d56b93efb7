import type { Run } from "../board/board.ts";
import { messageOf } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import type { World } from "../board/situation.ts";
import { type Hold, handsOverWork, type Task } from "../board/task.ts";
import { commandLine } from "../runs/command-line.ts";
import { RunOutput } from "../runs/output.ts";
import { type Permit, permit } from "../runs/permit.ts";
import { CLEAN_EXIT, supervise } from "../runs/supervise.ts";
import { constitutionForRun } from "../settings/constitution-file.ts";
import { countOne } from "../settings/hourly-count.ts";
import { worldOf } from "../store/board-store.ts";
import { forgetPresence, recordPresence } from "../store/presence-files.ts";
import { announceLaunch } from "./alert.ts";
import { runBriefing } from "./briefing.ts";
import type { Courier, Track } from "./courier.ts";
import { HEARTBEAT, plan } from "./plan.ts";
import { wakePrompt } from "./prompt.ts";
import { endOfRun, type Outcome } from "./run-end.ts";
import { type Batch, type Item, refOf } from "./step.ts";

interface Launch {
  run: Run;
  permit: Permit;
  items: Item<Task>[];
  uncount(): void;
}

/** Takes the first launch that is due. The commit that starts the run is what keeps a second courier from doing so. */
export async function launch(courier: Courier, track: Track): Promise<void> {
  let started: Launch | undefined;
  try {
    await courier.record((world) => {
      started?.uncount();
      started = undefined;
      const batch = plan(world, courier).find((step) => step.kind === "launch")?.batch;
      if (!batch) return [];
      const allowed = permit(batch, courier);
      if (typeof allowed === "string") return holdEvents(batch.items, { reason: "unavailable", detail: allowed });
      const uncount = countOne("launches", courier.paths, courier.config.wake.launchesPerHour);
      if (!uncount) return [];

      const run = newRun(`run-${courier.store.position.seq + 1}`, batch, world);
      started = { run, permit: allowed, items: batch.items, uncount };
      return [{ type: "run.started", run }, ...attempts(run, "dispatching")];
    });
  } catch (error) {
    started?.uncount();
    throw error;
  }
  if (started) track(carryOut(started, courier, track));
}

function newRun(id: string, { agent, project, workTree, permissions, items }: Batch, { board }: World): Run {
  // It continues whichever chain has the least left, so that joining two chains cannot lengthen either.
  const used = (chain: string) => board.chains.get(chain) ?? 0;
  const [chain = id] = items.flatMap(({ notice }) => notice.chain ?? []).sort((a, b) => used(b) - used(a));
  // Whoever answers or reviews is no further from the person than the task's sender was.
  const depthFor = ({ about: task, notice }: Item<Task>) => (task.depth ?? 0) + Number(handsOverWork(notice.kind));
  const depth = items.reduce((deepest, item) => Math.max(deepest, depthFor(item)), 1);
  return {
    id,
    agent,
    project: project ?? "",
    workTree: workTree ?? "",
    permissions,
    chain,
    depth,
    items: items.map(refOf),
  };
}

export function holdEvents(items: Item[], hold: Hold): BoardEvent[] {
  const outcome = hold.reason === "unavailable" || hold.reason === "chain_limit" ? "failed" : "retry_wait";
  return items.map((item) => ({
    type: "delivery.attempted",
    ...refOf(item),
    channel: hold.reason === "wake_limit" ? "wake" : "launch",
    outcome,
    detail: hold.detail,
    hold,
  }));
}

function attempts(run: Run, outcome: "dispatching" | "launch_started", detail = run.id): BoardEvent[] {
  return run.items.map((item) => ({ type: "delivery.attempted", ...item, channel: "launch", outcome, detail }));
}

async function carryOut(started: Launch, courier: Courier, track: Track): Promise<void> {
  const { run } = started;
  const beat = () => recordPresence(courier.paths.data, { name: run.agent, session: run.id });
  const heartbeat = setInterval(beat, HEARTBEAT);
  try {
    const outcome = await execute(started, courier, track).catch(
      (error): Outcome => ({ ending: `could not start (${messageOf(error)})`, output: "" }),
    );
    if (courier.store.hasFolder()) await courier.record((world) => endOfRun(run.id, outcome, world, courier.config));
  } finally {
    clearInterval(heartbeat);
    forgetPresence(courier.paths.data, run.id);
  }
}

async function execute({ run, permit: allowed, items }: Launch, courier: Courier, track: Track): Promise<Outcome> {
  // A receipt that cannot be stored is no reason to stop a run.
  const note = (events: BoardEvent[]) => void courier.record(() => events).catch(() => {});
  const { store, config } = courier;
  const situation = { ...worldOf(store), actor: { name: run.agent }, project: run.project };
  const constitution = constitutionForRun(
    [allowed.folder, store.state.projects.get(run.project)?.root ?? allowed.folder],
    courier,
  );
  const prompt =
    (await wakePrompt(items, allowed, store, constitution)) + (await runBriefing(situation, store, config));
  const command = commandLine(allowed, { runId: run.id, prompt, resume: conversationToResume(items) }, courier);
  const output = new RunOutput(
    { data: courier.paths.data, runId: run.id },
    allowed.host?.launcher?.read,
    (conversation) => note([{ type: "run.identified", run: run.id, conversation }]),
  );
  let ending: string | undefined;
  let lastOutput: string;
  try {
    ending = await supervise(command, output, {
      timeoutSeconds: allowed.settings.timeoutSeconds ?? courier.config.wake.timeoutSeconds,
      signal: courier.signal,
      onStart() {
        note(attempts(run, "launch_started", `${run.id}, at the ${allowed.level} level`));
        track(announceLaunch(allowed, items, courier));
      },
    });
  } finally {
    lastOutput = output.finish(ending === CLEAN_EXIT);
  }
  const { denied, isRateLimited = !allowed.host?.launcher && PLAIN_RATE_LIMIT.test(lastOutput.slice(-300)) } =
    output.report;
  return { ending, output: lastOutput, logPath: output.logPath, denied, isRateLimited };
}

/** A configured command has no event stream, so its last words are all there is to go by. */
const PLAIN_RATE_LIMIT =
  /(hit|reached|exceeded) (your |the )?(usage|rate) limit|(usage|rate) limit (reached|exceeded)|429 too many requests/i;

/** Only on a first launch: if the conversation cannot be resumed, the retry starts a new one. */
function conversationToResume(items: Item<Task>[]): string | undefined {
  const isReply = ({ notice }: Item<Task>) =>
    (notice.kind === "answer" || notice.kind === "changes") && notice.launches === 1;
  return items.find((item) => isReply(item) && item.about.conversation)?.about.conversation;
}
