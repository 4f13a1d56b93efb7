import { evolve } from "../../src/board/evolve.ts";
import { housekeeping } from "../../src/board/housekeeping.ts";
import { unmetAmong } from "../../src/board/inbox/dependencies.ts";
import { acknowledgements } from "../../src/board/inbox/inbox.ts";
import { emptyBoard } from "../../src/board/model/board.ts";
import { MOVES } from "../../src/board/model/lifecycle.ts";
import { dutyOf } from "../../src/board/oversight/duty.ts";
import { endOfRun } from "../../src/board/runs/run-end.ts";
import { questionOf, roundOf } from "../../src/board/tasks/calls.ts";
import { decideChange, possibleActions } from "../../src/board/tasks/decide.ts";
import { holdEvents } from "../../src/delivery/launch.ts";
import { plan } from "../../src/delivery/plan.ts";
import { refOf } from "../../src/delivery/step.ts";
import { cooldownAfter } from "../../src/runs/fallback.ts";
import { HOUR, MINUTE } from "../support/fixtures.js";

const AGENTS = ["ann", "bob", "cy"];
const SYSTEM = { name: "agentbridge" };
const ENDINGS = [
  { status: "completed", ending: "exited with code 0", output: "" },
  { status: "failed", ending: "exited with code 1", output: "", error: { code: "AGENT_FAILED", message: "Crashed" } },
  { status: "failed", ending: "was rate-limited", output: "", error: { code: "RATE_LIMITED", message: "429" } },
];

/** Whatever event changes a status must be a row of the table. */
function checkMove(before, { status }, event) {
  if (status === before.status) return;
  const isEventOf = (name, { impliedBy, storedAs = name }) =>
    impliedBy ? impliedBy === event.type : event.type === "task.changed" && storedAs === event.action;
  const isRow = ([name, row]) => isEventOf(name, row) && row.from.includes(before.status) && row.to(before) === status;
  if (!Object.entries(MOVES).some(isRow))
    throw new Error(`No row takes a task from ${before.status} to ${status} by ${JSON.stringify(event)}.`);
}

/** A board in memory with the real rules, whose clock, processes and agents are made up. */
export class Simulation {
  board = emptyBoard();
  now = Date.UTC(2030, 0, 1);
  seq = 0;
  /** By pid. */
  processes = new Map();
  /** By task: when the person was last told of it, unless it has changed since. */
  told = new Map();
  /** Every report to the person since its task last changed. */
  reports = new Map();

  constructor(random, settings) {
    this.random = random;
    this.settings = settings;
    // Where every command runs in a sandbox, none can start one.
    this.hasCourier = random.below(5) > 0;
    this.commit(SYSTEM, [{ type: "project.added", name: "shop", root: "/shop" }]);
  }

  get world() {
    const stateOf = ({ pid }) => this.processes.get(pid);
    const presence = {
      ofSession: () => ({ at: 0, activity: "turn", activeAt: 0, hasBell: false }),
      transcriptOf: () => undefined,
      ofName: () => 0,
      hasExited: (process) => stateOf(process) === "dead",
      stateOf,
      isSuspended: () => false,
    };
    return { board: this.board, now: this.now, presence };
  }

  get open() {
    return this.board.tasks.values().filter(({ status }) => !["completed", "failed", "canceled"].includes(status));
  }

  commit(actor, events) {
    if (events.length === 0) return;
    const at = new Date(this.now).toISOString();
    const seq = ++this.seq;
    for (const [event, stored] of JSON.parse(JSON.stringify(events)).entries()) {
      const before = this.board.tasks.values().map((task) => ({ ...task }));
      evolve(this.board, stored, { actor, at, heardAt: at, seq, offset: 0, event });
      for (const task of before) checkMove(task, this.board.tasks.get(task.id) ?? task, stored);
      const isChange =
        stored.type === "task.changed" ? stored.action !== "comment" : stored.type === "delivery.renewed";
      for (const memory of isChange ? [this.told, this.reports] : []) memory.delete(stored.task);
    }
    for (const { id, notices } of this.open) {
      // A comment does not say that anybody has to act.
      if (notices.some((one) => one.seq === seq && one.to === "human" && one.kind !== "comment"))
        this.told.set(id, this.now);
    }
    for (const { type, task, cause, others = [] } of events) {
      if (type !== "delivery.stalled" || !this.told.has(task)) continue;
      for (const id of [task, ...others]) {
        this.told.set(id, this.now);
        this.reports.set(id, [...(this.reports.get(id) ?? []), cause]);
      }
    }
  }

  /** What any command and its courier do unasked. Returns how many runs that has started. */
  tend() {
    let launches = 0;
    for (let round = 0; ; round++) {
      if (round === 100) throw new Error("The board does not come to rest.");
      const before = this.seq;
      this.commit(SYSTEM, housekeeping(this.world));
      const due = this.hasCourier ? plan(this.world, this.settings).filter(({ at }) => at <= this.now) : [];
      for (const step of due) if (this.seq === before) launches += Number(this.#take(step));
      if (this.seq === before) return launches;
    }
  }

  /** Lets time pass with nobody at work. Runs end at their time limit, unless their supervisor is not running. */
  idle(ms, stride = HOUR) {
    let launches = 0;
    for (const end = this.now + ms; this.now < end; ) {
      this.now = Math.min(end, this.now + stride);
      for (const run of [...this.board.runs.values()]) if (!run.job) this.#end(run);
      launches += this.tend();
    }
    return launches;
  }

  /** One thing that an agent, the person or the machine might do next. */
  act() {
    const { pick, below } = this.random;
    const task = pick(this.board.tasks.values());
    const run = pick([...this.board.runs.values()]);
    const moves = [
      [4, () => this.#send()],
      [12, () => task && this.#change(task)],
      [5, () => task && this.#look(task)],
      [2, () => run && !run.job && this.#end(run)],
      [1, () => this.processes.set(pick([...this.processes.keys()]), pick(["dead", "suspended"]))],
      [1, () => this.commit(SYSTEM, [{ type: "session.ended", session: `${pick(AGENTS)}-window` }])],
      [1, () => task && this.#wake(task)],
      [1, () => pick([() => this.#ask(), () => this.#startWorkflow(), () => this.#advanceWorkflow()])()],
      [3, () => (this.now += pick([MINUTE, 11 * MINUTE, 2 * HOUR]))],
    ];
    pick(moves.flatMap(([weight, move]) => Array(weight).fill(move)))();
    if (below(3) > 0) this.tend();
  }

  #take(step) {
    if (step.kind === "hold") this.commit(SYSTEM, holdEvents(step.items, step.hold));
    if (step.kind === "check" && this.processes.get(step.run.supervisor?.pid) === "dead" && !step.run.job) {
      const lost = { status: "lost", ending: "was lost", output: "" };
      this.commit(SYSTEM, endOfRun(step.run, lost, this.world, this.settings.config.wake.launchesPerItem));
    }
    if (step.kind !== "launch") return false;
    const { items, ...batch } = step.batch;
    if (batch.agent === "cy") {
      this.commit(SYSTEM, holdEvents(items, { reason: "unavailable", detail: "it has no command" }));
      return false;
    }
    const id = `run-${this.seq + 1}`;
    const run = { ...batch, id, chain: id, depth: 1, items: items.map(refOf), supervisor: this.#process() };
    const attempts = run.items.map((item) => ({
      type: "delivery.attempted",
      ...item,
      channel: "launch",
      outcome: "dispatching",
    }));
    this.commit(SYSTEM, [{ type: "run.started", run }, ...attempts]);
    return true;
  }

  #end(run) {
    if (this.processes.get(run.supervisor.pid) !== "running") return;
    const { config } = this.settings;
    const outcome = this.random.pick(ENDINGS);
    const coolUntil = cooldownAfter(run.agent, outcome.error, this.now, config);
    this.commit(SYSTEM, endOfRun(run, { ...outcome, coolUntil }, this.world, config.wake.launchesPerItem));
  }

  #process() {
    const pid = this.processes.size + 1;
    this.processes.set(pid, "running");
    return { pid, pidSpace: "here" };
  }

  /** The name acts from its run, from a window, or without a session. */
  #situation(name) {
    const run = [...this.board.runs.values()].find(({ agent, job }) => agent === name && !job);
    const session = name === "human" ? undefined : (run?.id ?? this.random.pick([`${name}-window`, undefined]));
    const actor = { name, session };
    const facts = { name, via: "hook", project: "shop" };
    if (session && !run) this.commit(actor, [{ type: "session.seen", session, facts }]);
    return { ...this.world, actor, project: "shop" };
  }

  #anyName() {
    return this.random.pick([...AGENTS, "human"]);
  }

  #sent(details) {
    const task = String(this.board.nextId);
    return {
      type: "task.sent",
      task,
      subject: "Work",
      body: "",
      project: "shop",
      priority: "normal",
      permissions: "edit",
      ...details,
    };
  }

  #send() {
    const { pick, below } = this.random;
    const before = below(3) === 0 ? pick(this.board.tasks.values()) : undefined;
    const sent = this.#sent({
      to: pick([...AGENTS, ...AGENTS, "human", null]),
      requiredReviewer: below(4) === 0 ? this.#anyName() : undefined,
      wake: below(4) > 0 || undefined,
      ...(before && { after: [before.id], unmet: unmetAmong([before]) }),
    });
    this.commit(this.#situation(this.#anyName()).actor, [sent]);
  }

  #whoseTurn(task) {
    const name = dutyOf(task, this.world)?.to ?? task.to;
    return name && name !== "workflow" && this.random.below(4) > 0 ? name : this.#anyName();
  }

  #change(task) {
    const { pick, below } = this.random;
    const situation = this.#situation(this.#whoseTurn(task));
    const possible = possibleActions(task, situation);
    const onward = possible.filter((action) => ["claim", "question", "answer", "review", "changes"].includes(action));
    const action = pick([...possible, ...onward, ...onward]);
    const to = action === "reassign" ? this.#anyName() : undefined;
    const meant = { round: roundOf(task), question: questionOf(task) };
    const change = { action, to, meant, body: "Words", wake: below(5) > 0 || undefined };
    this.commit(situation.actor, decideChange(task, change, situation).events);
  }

  #look(task) {
    const situation = this.#situation(this.#whoseTurn(task));
    this.commit(situation.actor, acknowledgements([task], situation));
  }

  #wake(task) {
    const duty = dutyOf(task, this.world);
    if (duty?.to) this.commit({ name: "human" }, [{ type: "delivery.renewed", task: task.id, ...duty }]);
  }

  #ask() {
    const { actor } = this.#situation(this.#anyName());
    const sent = this.#sent({ to: "ann" });
    const id = `run-${this.seq + 1}`;
    const job = { task: sent.task, routes: [{ agent: "ann" }] };
    const run = { id, agent: "ann", project: "shop", chain: id, depth: 1, items: [], job, queued: true };
    const start = this.random.pick([
      () => [{ type: "run.started", run: { ...run, unattended: true } }],
      () => [
        { type: "run.started", run: { ...run, supervisor: this.#process() } },
        { type: "run.admitted", run: id },
      ],
    ]);
    this.commit(actor, [sent, ...start()]);
  }

  #startWorkflow() {
    const { actor } = this.#situation(this.#anyName());
    const own = this.#sent({ to: "workflow" });
    const [first, second] = [1, 2].map((step) => String(Number(own.task) + step));
    const facts = { workflow: own.task, name: "two", copy: "two", steps: 2, left: 2 };
    this.commit(actor, [
      own,
      { ...own, task: first },
      { ...own, task: second, after: [first], unmet: [{ taskId: first }] },
      { type: "workflow.started", ...facts, driver: this.random.pick([this.#process(), undefined]) },
    ]);
  }

  /** A driver does this much, and no more. */
  #advanceWorkflow() {
    const { id: workflow, due: [task] = [] } = this.random.pick([...this.board.workflows.values()]) ?? {};
    if (!task) return;
    const stop = { type: "workflow.advanced", workflow, stop: { status: "failed", reason: "A step failed." } };
    const begin = { type: "step.begun", task, to: "bob", body: "Step", how: "delivered" };
    const { status, step } = this.board.tasks.get(task) ?? {};
    this.commit(SYSTEM, [status === "pending" && step?.waits && this.random.below(3) > 0 ? begin : stop]);
  }
}
