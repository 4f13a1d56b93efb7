// A board that is left on disk must give every answer that it would give in memory.
import { expect } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/base/time.ts";
import { evolve } from "../../src/board/evolve.ts";
import { housekeeping } from "../../src/board/housekeeping.ts";
import { viewInbox } from "../../src/board/inbox/inbox.ts";
import { newsFor, nextLookForNews } from "../../src/board/inbox/news.ts";
import { emptyBoard, exportBoard } from "../../src/board/model/board.ts";
import { actorKey } from "../../src/board/model/task.ts";
import { endOnBoard } from "../../src/board/runs/end-on-board.ts";
import { reasonToStop } from "../../src/board/runs/run-rules.ts";
import { claimQueue, impliedTask, possibleActions } from "../../src/board/tasks/decide.ts";
import { tasksAtWorkIn } from "../../src/board/tasks/evolve-landing.ts";
import { plan } from "../../src/delivery/plan.ts";
import { itemsOf, soonest } from "../../src/delivery/step.ts";
import { BOARD_MODEL } from "../../src/store/board-store.ts";
import { inMemory } from "../../src/store/journal/file-bytes.ts";
import { fromPieces, toPieces } from "../../src/store/journal/layout.ts";
import { test } from "../support/fixtures.js";
import { SEED, seeded } from "../support/random.js";
import { closes, does, given, looksAt, opens, passes, sends, showsLife, stores, tidiedAfter } from "./given.js";
import { settingsOf, uses } from "./given-runs.js";

const NAMES = ["claude", "codex", "human"];
const CALLERS = ["claude@c1", "claude@c2", "codex@x1", "codex", "human"];
const SESSIONS = CALLERS.filter((caller) => caller.includes("@"));
const PROJECTS = ["shop", "shop", "depot", null];

/** A board.json, and the events that it lacks. */
class Disk {
  #file = written(emptyBoard());
  #lag = [];

  constructor(scenario) {
    const commit = scenario.commit.bind(scenario);
    scenario.commit = (who, events) => {
      const at = new Date(scenario.now).toISOString();
      const context = { actor: scenario.view(who).actor, at, heardAt: at, seq: scenario.seq + 1, offset: 0 };
      this.#lag.push(...events.map((event, index) => [JSON.stringify(event), { ...context, event: index }]));
      commit(who, events);
    };
  }

  /** As a new command would have it. */
  open() {
    const { json, sections } = fromPieces(inMemory(this.#file), () => new Error("A page is spoilt."));
    const board = BOARD_MODEL.import(json, sections);
    for (const [event, context] of this.#lag) evolve(board, JSON.parse(event), context);
    return board;
  }

  save(read = () => {}) {
    const board = this.open();
    read(board);
    [this.#file, this.#lag] = [written(board), []];
  }
}

function written(board) {
  const { json, sections } = BOARD_MODEL.paginate(board);
  return Buffer.concat(Array.from(toPieces(json, { field: "tasks", sections }), (piece) => Buffer.from(piece)));
}

function anySend({ below, pick }, { board }) {
  const earlier = board.tasks.values().map(({ id }) => id);
  return sends(pick(CALLERS), pick([...NAMES, "codex", null]), {
    project: pick(PROJECTS),
    priority: pick(["normal", "normal", "normal", "urgent"]),
    ...(below(4) === 0 && { wake: true }),
    ...(below(10) === 0 && { sentFrom: "shop" }),
    ...(below(10) === 0 && { workTree: "/elsewhere" }),
    ...(below(10) === 0 && { key: `k${board.nextId}` }),
    ...(below(8) === 0 && earlier.length > 0 && { after: [pick(earlier)] }),
  });
}

function anyMove({ below, pick, shuffled }) {
  return (scenario) => {
    const { id } = pick(scenario.board.tasks.values());
    const moves = CALLERS.flatMap((who) =>
      possibleActions(scenario.task(id), scenario.view(who, null)).map((action) => ({ who, action })),
    );
    const isRare = ({ action }) => ["cancel", "fail", "reassign", "comment"].includes(action);
    const { who, action } = shuffled(moves).find((move) => !isRare(move) || below(6) === 0) ?? {};
    const details = { id, body: "Words", to: action === "reassign" ? pick(NAMES) : undefined, wake: below(2) === 0 };
    try {
      if (who) does(who, action, details)(scenario);
    } catch (error) {
      if (!error.code) throw error;
    }
  };
}

function anyStep(random, scenario) {
  const { below, pick } = random;
  const dice = below(100);
  const session = pick(SESSIONS);
  if (dice < 10) return anySend(random, scenario);
  if (dice < 65) return anyMove(random);
  if (dice < 77) return looksAt(pick(CALLERS), pick(scenario.board.tasks.values()).id);
  if (dice < 81) return stores(session, { type: "session.told", session: session.split("@")[1], project: "shop" });
  if (dice < 83) return closes(session);
  if (dice < 87) return opens(session, below(2) === 0 ? { hasHostsName: true } : {});
  if (dice < 92) return showsLife(session, pick(["idle", "turn", "tool"]));
  if (dice < 96) return tidiedAfter();
  return passes(pick([11 * MINUTE, 40 * MINUTE, 2 * HOUR, 2 * HOUR, 13 * HOUR, 25 * HOUR, 8 * DAY, -9 * DAY]));
}

const inAnyOrder = (items) => items.map((item) => JSON.stringify(item)).sort();
const listed = (items) => items.map(({ task, reason }) => `${task.id} ${reason}`);

function outcomeOf(work) {
  try {
    return work();
  } catch (error) {
    if (!error.code) throw error;
    return error.message;
  }
}

const QUESTIONS = {
  housekeeping: (view) => inAnyOrder(housekeeping(view)),
  inbox(view) {
    const { shown, ...counts } = viewInbox(view, 7);
    return [listed(shown), counts];
  },
  news: (view) => listed(newsFor(view.board.sessions.get(view.actor.session)?.toldUpTo, view)),
  "news to come": nextLookForNews,
  claim: (view) => outcomeOf(() => impliedTask("claim", view).id),
  done: (view) => outcomeOf(() => impliedTask("done", view).id),
  plan: (view, settings) =>
    inAnyOrder(
      plan(view, settings)
        .filter(({ kind, at }) => kind !== "housekeeping" || at <= view.now)
        .map((step) => [
          step.kind,
          step.at > view.now && step.at,
          inAnyOrder(itemsOf(step).map(({ about }) => about.id)),
        ]),
    ),
};

test.for([
  ["", {}],
  [", with notifications", { notify: true }],
  [", when nothing is woken", { wake: { enabled: false } }],
])("pages change no answer%s", async ([name, config], { box }) => {
  const random = seeded(SEED + name.length);
  const settings = await settingsOf(box, config);
  const scenario = given();
  const disk = new Disk(scenario);
  scenario.when(uses(settings), ...SESSIONS.map((session) => opens(session)));
  for (let task = 0; task < 140; task++) scenario.when(anySend(random, scenario));
  let mostUnread = 0;

  for (let step = 0; step < 600; step++) {
    scenario.when(anyStep(random, scenario));
    const whole = scenario.view(random.pick(CALLERS), random.pick(PROJECTS));
    if (random.below(5) === 0) disk.save((board) => viewInbox({ ...whole, board }, random.below(3)));
    if (step % 4 > 0) continue;
    for (const [question, ask] of Object.entries(QUESTIONS)) {
      const board = disk.open();
      expect([step, question, ask({ ...whole, board }, settings)]).toEqual([step, question, ask(whole, settings)]);
      mostUnread = Math.max(mostUnread, scenario.board.tasks.loaded().length - board.tasks.loaded().length);
    }
    const next = soonest(
      plan({ ...whole, board: disk.open() }, settings).filter(({ kind }) => kind === "housekeeping"),
    );
    const missed = next > whole.now ? housekeeping({ ...whole, now: Math.min(next - 1, whole.now + 30 * DAY) }) : [];
    expect(missed.filter(({ type }) => type.startsWith("delivery.") || type === "task.changed")).toEqual([]);
    const [first] = claimQueue(whole);
    if (first) expect(impliedTask("claim", whole)).toBe(first);
  }
  expect(mostUnread).toBeGreaterThan(60);
  expect(exportBoard(disk.open())).toEqual(JSON.parse(JSON.stringify(exportBoard(scenario.board))));
});

test("a command reads only the tasks that it shows, however many have threads and claims", () => {
  const scenario = given();
  const disk = new Disk(scenario);
  scenario.when(opens("codex@x1"));
  for (let task = 1; task <= 600; task++) {
    const id = String(task);
    scenario.when(sends("claude", "codex"), does("claude", "comment", { id, body: `More on ${id}` }), passes(1000));
    if (task % 3 > 0) scenario.when(does("codex@x1", "claim", { id }));
    if (task % 3 > 1) scenario.when(does("codex@x1", "question", { id, body: "Which?" }));
    if (task % 16 === 0) disk.save();
  }
  disk.save();
  const view = { ...scenario.view("codex@x1"), board: disk.open() };
  expect(housekeeping(view)).toEqual([]);
  expect(viewInbox(view, 0)).toMatchObject({ total: 400, working: 200 });
  expect(view.board.tasks.loaded()).toHaveLength(6);
  expect(viewInbox(view, 20).shown).toHaveLength(20);
  expect(view.board.tasks.loaded().length).toBeLessThan(50);
});

test("an edit hook and a run's supervisor find their few tasks without opening the other sections", () => {
  const scenario = given();
  const disk = new Disk(scenario);
  for (let task = 1; task <= 200; task++) scenario.when(sends("claude", "gemini"), passes(1000));
  for (const id of ["1", "2"]) scenario.when(does("gemini", "claim", { id }), passes(1000));
  for (let task = 0; task < 10; task++) scenario.when(sends("claude", "pi"), passes(1000));
  const run = { id: "run-9", agent: "gemini", items: [] };
  disk.save(({ tasks }) => {
    tasks.get("1").landing = { stint: { folder: "/shop" } };
    tasks.get("2").holder.session = run.id;
    tasks.get("3").displaced = [actorKey({ name: "gemini", session: "run-8" })];
    tasks.get("4").seenBy = { run: run.id, notice: tasks.get("4").notices[0] };
  });
  const board = disk.open();
  board.runs.set("run-8", { ...run, id: "run-8" });
  expect(tasksAtWorkIn("/shop", board).map(({ id }) => id)).toEqual(["1"]);
  const outcome = { status: "failed", ending: "crashed" };
  const { events } = endOnBoard(run, outcome, { ...scenario.view("human"), board }, 3);
  expect([...new Set(events.map(({ task }) => task))].sort()).toEqual(["2", "4"]);
  expect(Math.max(...board.tasks.stored.closed.map(({ label }) => label.ids.length))).toBeGreaterThan(190);
  expect(reasonToStop("run-8", board)).toBe("task 3 was given to somebody else");
});
