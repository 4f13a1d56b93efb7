// The board's rules, with no file, process or clock: given these steps, when this one is taken, then that holds.
import { expect } from "vitest";
import { evolve } from "../../src/board/evolve.ts";
import { housekeeping } from "../../src/board/housekeeping.ts";
import { unmetAmong } from "../../src/board/inbox/dependencies.ts";
import { acknowledgements, viewInbox } from "../../src/board/inbox/inbox.ts";
import { emptyBoard } from "../../src/board/model/board.ts";
import { readEvent } from "../../src/board/stored/events.ts";
import { decideChange } from "../../src/board/tasks/decide.ts";
import { moveTask } from "../../src/board/tasks/move.ts";

export const START = Date.UTC(2030, 0, 1);
const SYSTEM = "agentbridge";

/** A step is a function of the scenario. Whoever takes one is a name, or `name@session`. */
export function given(...steps) {
  return new Scenario().when(...steps);
}

class Scenario {
  board = emptyBoard();
  now = START;
  seq = 0;
  /** What the last `when` has stored. */
  events = [];
  /** What has left the board, by id. */
  archive = new Map();
  /** By session: what its hooks last said that it was doing, and when. */
  signs = new Map();

  when(...steps) {
    this.events = [];
    for (const step of steps) step(this);
    return this;
  }

  /** The error with which this step is refused. */
  refusalOf(step) {
    try {
      this.when(step);
    } catch (error) {
      return error;
    }
    throw new Error("The step was not refused.");
  }

  view(who = SYSTEM, project = "shop") {
    const presence = {
      ofSession: ({ id }) => ({ at: 0, activity: "turn", activeAt: 0, hasBell: false, ...this.signs.get(id) }),
      transcriptOf: () => undefined,
      ofName: () => 0,
      hasExited: () => false,
      stateOf: () => "running",
      isSuspended: () => false,
    };
    return { board: this.board, now: this.now, presence, actor: actorOf(who), project };
  }

  /** Each event goes through JSON and its stored shape, which must take nothing out of it. */
  commit(who, events) {
    if (events.length === 0) return;
    const at = new Date(this.now).toISOString();
    const context = { actor: actorOf(who), at, heardAt: at, seq: ++this.seq, offset: 0 };
    for (const [index, event] of events.entries()) {
      const stored = JSON.parse(JSON.stringify(event));
      expect([readEvent(stored), stored]).toEqual([true, event]);
      const archived = evolve(this.board, stored, { ...context, event: index });
      if (archived) this.archive.set(archived.id, archived);
    }
    this.events.push(...events);
  }

  task(id = "1") {
    return this.board.tasks.get(id) ?? this.archive.get(id);
  }

  /** Each as `kind to`. */
  notices(id = "1") {
    return (this.board.posts.get(id) ?? this.task(id)).notices.map(({ kind, to }) => `${kind} ${to}`);
  }

  /** Each as `id reason`. */
  inbox(who, project) {
    return viewInbox(this.view(who, project), 100).shown.map(({ task, reason }) => `${task.id} ${reason}`);
  }
}

function actorOf(who) {
  const [name, session] = who.split("@");
  return session ? { name, session } : { name };
}

export function stores(who, ...events) {
  return (scenario) => scenario.commit(who, events);
}

export function sends(who, to, details = {}) {
  return (scenario) => {
    const usual = { subject: "Work", body: "", project: "shop", priority: "normal", permissions: "edit" };
    const unmet = unmetAmong((details.after ?? []).map((id) => scenario.task(id)));
    scenario.commit(who, [{ type: "task.sent", task: String(scenario.board.nextId), to, ...usual, unmet, ...details }]);
  };
}

export function does(who, action, { id = "1", ...details } = {}) {
  return (scenario) => {
    const { events, refusal } = decideChange(scenario.task(id), { action, ...details }, scenario.view(who));
    scenario.commit(who, events);
    if (refusal) throw refusal;
  };
}

export function finishes(who, id = "1") {
  return (scenario) => {
    for (const action of ["claim", "done"]) does(who, action, { id })(scenario);
  };
}

/** A driver reads the task's change, and passes it on. */
export function isChecked(id = "1") {
  return (scenario) => {
    const round = (scenario.task(id).landing.round ?? 0) + 1;
    scenario.commit(SYSTEM, [{ type: "landing.recorded", task: id, round, stands: "unlanded" }]);
    if (scenario.task(id).status === "checking")
      scenario.commit(SYSTEM, [moveTask(scenario.task(id), "pass", { wake: true })]);
  };
}

export function posts(who, kind, details = {}) {
  return (scenario) => {
    const post = { post: String(scenario.board.nextId), kind, project: "shop", priority: "normal", body: "Words" };
    scenario.commit(who, [{ type: "post.made", ...post, ...details }]);
  };
}

export function looksAt(who, id = "1") {
  return (scenario) => scenario.commit(who, acknowledgements([scenario.task(id)], scenario.view(who)));
}

export function opens(who, facts = {}) {
  const { name, session } = actorOf(who);
  return stores(who, { type: "session.seen", session, facts: { name, via: "hook", project: "shop", ...facts } });
}

export function closes(who) {
  return stores(SYSTEM, { type: "session.ended", session: actorOf(who).session });
}

export function showsLife(who, activity = "turn", more = {}) {
  return ({ signs, now }) => signs.set(actorOf(who).session, { at: now, activeAt: now, activity, ...more });
}

/** Time passes, and no command runs. */
export function passes(ms) {
  return (scenario) => {
    scenario.now += ms;
  };
}

/** Time passes, and then a command does the housekeeping. */
export function tidiedAfter(ms = 0) {
  return (scenario) => {
    scenario.now += ms;
    scenario.commit(SYSTEM, housekeeping(scenario.view()));
  };
}
