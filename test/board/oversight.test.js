import { expect } from "vitest";
import { loadConfig } from "../../src/settings/config.ts";
import { pathsOf } from "../../src/settings/paths.ts";
import { DAY, HOUR, test } from "../support/fixtures.js";
import { SEED, seeded } from "../support/random.js";
import { Simulation } from "./simulation.js";

const BOARDS = 120;

/** Boards that agents have worked on at random, and then walked away from. */
async function* abandonedBoards(box) {
  const paths = pathsOf({ ...box.env, AGENTBRIDGE_CONFIG: box.config });
  const settings = { paths, env: box.env, config: await loadConfig(paths) };
  const random = seeded();
  for (let number = 0; number < BOARDS; number++) {
    const simulation = new Simulation(random, settings);
    for (let moves = 10 + random.below(70); moves > 0; moves--) simulation.act();
    yield [simulation, `board ${number} of seed ${SEED}`];
  }
}

/** The person needs no telling of what they have done or seen themselves, and that is in their own hands. */
function isPersonsOwn({ status, from, to, reviewer, held }) {
  return !held && ({ input_required: from, review_requested: reviewer }[status] ?? to) === "human";
}

test("whatever state a task is left in, the person is told of it, once for each cause, and then all is quiet", async ({
  box,
}) => {
  const statuses = new Set();
  for await (const [simulation, which] of abandonedBoards(box)) {
    for (const { status } of simulation.open) statuses.add(status);
    simulation.idle(9 * DAY, 4 * HOUR);
    const unheard = simulation.open.filter((task) => !simulation.told.has(task.id) && !isPersonsOwn(task));
    expect(unheard, which).toEqual([]);

    const { reports, told } = simulation;
    const before = structuredClone(told);
    const launches = simulation.idle(60 * DAY, 10 * DAY);
    expect([launches, told], which).toEqual([0, before]);
    // A holder that came back and went again is reported again before its claim expires.
    const repeated = [...reports.values()].flatMap((causes) => causes.filter((one, at) => causes.indexOf(one) < at));
    expect(
      repeated.filter((cause) => cause !== "left" && cause !== "dead_end" && cause !== "blocked"),
      which,
    ).toEqual([]);
  }
  expect(statuses.size).toBe(5);
});

test("every open task names who must act, and the person hears by the time that is given for it", async ({ box }) => {
  const { oversightOf } = await import("../../src/board/oversight/oversight.ts");
  const causes = new Set();
  for await (const [simulation, which] of abandonedBoards(box)) {
    // From here on nothing changes but the time.
    simulation.hasCourier = false;
    simulation.tend();
    const promises = simulation.open.map((task) => ({ task, ...oversightOf(task, simulation.world) }));
    for (const { task, who, cause, hearsAt, toldAt } of promises.sort((a, b) => a.hearsAt - b.hearsAt || 0)) {
      const where = `task ${task.id}, ${cause}, on ${which}`;
      causes.add(cause);
      expect(who === null ? task.to : typeof who, where).toBe(who === null ? null : "string");
      if (cause === "persons_turn") expect(isPersonsOwn(task) || !simulation.open.includes(task), where).toBe(true);
      else if (simulation.open.includes(task)) {
        if (toldAt === undefined) {
          expect(hearsAt, where).toBeLessThanOrEqual(simulation.now + 7 * DAY);
          simulation.now = Math.max(simulation.now, hearsAt);
          simulation.tend();
          // What it waited for may have expired just before, which is a change, and starts another hour.
          const isChanged = cause === "blocked" && oversightOf(task, simulation.world)?.cause !== cause;
          if (isChanged && !simulation.told.has(task.id)) simulation.idle(HOUR);
        }
        expect(simulation.told.has(task.id) || !simulation.open.includes(task), where).toBe(true);
      }
    }
  }
  expect([...causes].sort()).toEqual([
    "blocked",
    "dead_end",
    "halted",
    "ignored",
    "left",
    "persons_turn",
    "undelivered",
    "unfinished",
    "unwoken",
  ]);
});
