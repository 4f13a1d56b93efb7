import { expect, onTestFinished } from "vitest";
import { show } from "../../src/features/items/read.ts";
import { expectJournalToGiveTheRest, journalLines } from "../support/data-folder.js";
import { resume, strikes, WRITE_STEPS, withFaults } from "../support/faults.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { seeded } from "../support/random.js";

const WRITERS = 40;
/** Of each kind: from outside at any moment, and from inside at a step of the write. */
const HITS = 100;
/** The other commands only make a crowd, and each costs a process. */
const AIM_AT_ONE_IN = 3;
/** Some writers must keep running, because it is their progress that ends a pause. */
const MAX_PAUSED = 15;

const STEPS = [
  ...Object.values(WRITE_STEPS),
  { ...WRITE_STEPS.appending, bytes: 90, signal: "SIGKILL" },
  { ...WRITE_STEPS.appending, bytes: -1, signal: "SIGKILL" },
];

/** Runs commands, and kills or pauses them until enough have been hit. */
class Storm {
  hits = { outside: 0, inside: 0, killed: 0 };
  #box;
  #random = seeded();
  #running = new Set();
  /** For each paused child, how many more commands must end before it goes on. */
  #paused = new Map();
  #spared = new Set();

  constructor(box) {
    this.#box = box;
    onTestFinished(() => {
      for (const child of this.#running) child.kill("SIGKILL");
    });
  }

  get isOver() {
    return this.hits.outside >= HITS && this.hits.inside >= HITS;
  }

  async run(args) {
    const isAimedAt = this.hits.inside < HITS && this.#random.below(AIM_AT_ONE_IN) === 0;
    const fault = isAimedAt && { signal: this.#signal(), times: 1, ...this.#random.pick(STEPS) };
    const child = this.#box.start(args, { env: fault ? withFaults(fault) : {} });
    this.#running.add(child);
    if (fault) this.#spared.add(child);
    if (fault.signal === "SIGSTOP") child.stderr.once("data", () => this.#pause(child));

    const result = await child.ended;
    this.#running.delete(child);
    this.hits.inside += strikes(result);
    if (result.signal) this.hits.killed++;
    // A signal counts only where it shows: the child died of it, or had still to answer when it was resumed.
    if (!fault && (result.signal || child.wasHeldUp)) this.hits.outside++;
    this.#advance();
    return result;
  }

  #signal() {
    return this.#paused.size < MAX_PAUSED ? this.#random.pick(["SIGKILL", "SIGSTOP"]) : "SIGKILL";
  }

  #pause(child) {
    this.#paused.set(child, 1 + this.#random.below(60));
    this.#resumeDue();
  }

  #advance() {
    for (const [child, left] of this.#paused) this.#paused.set(child, left - 1);
    const targets = [...this.#running].filter((child) => !this.#spared.has(child));
    if (this.hits.outside < HITS && targets.length > 0 && this.#random.below(AIM_AT_ONE_IN) === 0) {
      const [child, signal] = [this.#random.pick(targets), this.#signal()];
      this.#spared.add(child);
      if (child.kill(signal) && signal === "SIGSTOP") this.#pause(child);
    }
    this.#resumeDue();
  }

  #resumeDue() {
    const isStalled = [...this.#running].every((child) => this.#paused.has(child));
    for (const [child, left] of this.#paused) {
      if (left > 0 && !isStalled) continue;
      this.#paused.delete(child);
      child.wasHeldUp = child.output.stdout === "";
      resume(child);
    }
  }
}

test("40 writers that are killed or paused 200 times lose no accepted write and store none twice", async ({
  box,
  annotate,
}) => {
  const storm = new Storm(box);
  /** What the callers know. Each write carries a mark that no other has. */
  const writes = [];

  async function write(mark, command) {
    // Some lines span several pages of the file.
    const text = `${mark} ${"x".repeat(writes.length % 5 === 0 ? 20_000 : 0)}`;
    const { code, signal, stdout, stderr } = await storm.run([...command.split(" "), text, "--no-wake", "--json"]);
    expect({ code: signal ? 0 : code, stderr: stderr.replace(/\[fault.*\n/, "") }, stdout).toEqual({
      code: 0,
      stderr: "",
    });
    const id = signal ? undefined : JSON.parse(stdout).id;
    writes.push({ mark, id });
    return id;
  }

  async function writer(number) {
    for (let round = 0; !storm.isOver; round++) {
      const mark = `${number}.${round}`;
      const id = await write(`send-${mark}`, "send --as claude --to codex --subject work --body");
      if (!id) continue;
      await write(`comment-${mark}`, `comment ${id} --as codex --body`);
      await write(`fail-${mark}`, `fail ${id} --as codex --body`);
      if ((number + round) % 5 === 0) expect([0, null]).toContain((await storm.run("clean --all")).code);
    }
  }
  await Promise.all(Array.from({ length: WRITERS }, (_, number) => writer(number)));

  const { code, stdout, stderr } = await box.run("board --all --json");
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const board = openBoard(box);
  const stored = [];
  for (const { id } of JSON.parse(stdout).tasks) {
    const { body, thread = [] } = await board.call("human", show, id);
    for (const text of [body, ...thread.map((entry) => entry.body)]) {
      stored.push({ mark: (text.start ?? text).split(" ")[0], id });
    }
  }
  const places = new Map(stored.map(({ mark, id }) => [mark, id]));
  const accepted = writes.filter(({ id }) => id);
  expect(accepted.filter(({ mark, id }) => places.get(mark) !== id)).toEqual([]);
  expect(stored).toHaveLength(places.size);
  expect(accepted.length).toBeGreaterThan(HITS);

  const wasted = journalLines(box).length - board.store.position.seq;

  // Archiving brings a lagging board.json up to date.
  const last = await box.json("send --subject last");
  await box.json(`cancel ${last.id}`);
  await box.json("clean --all");
  await expectJournalToGiveTheRest(box);
  await annotate(JSON.stringify({ accepted: accepted.length, stored: stored.length, wasted, ...storm.hits }));
});
