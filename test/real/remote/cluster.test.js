import { expect } from "vitest";
import { ago, MINUTE } from "../../support/fixtures.js";
import { until } from "../../support/scratch.js";
import { test } from "./fixtures.js";

const WRITERS = 40;
const CONTESTED = 8;
const PATIENT = { timeout: 240_000 };

/** A woken agent that does the tasks in its prompt, and tries again for as long as its machine is cut off. */
const WORKER = `
  const { spawnSync } = require("node:child_process");
  require("node:fs").appendFileSync(process.env.FAKE_AGENTS + "/launches.jsonl", JSON.stringify({ prompt }) + "\\n");
  for (const [, id] of prompt.matchAll(/claim (\\d+)/g)) {
    for (const step of ["claim", "done"]) {
      while (spawnSync("agentbridge", [step, id]).status === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    }
  }`;

test("40 writers on three machines lose nothing while the leader is killed and one machine is cut off", async ({
  network,
}) => {
  const nats = await network.nats(3);
  const line = await network.lineTo(nats);
  const machines = [network.machine(), network.machine({ folder: "store" }), network.machine()];
  const [first, second, third] = machines;
  Object.assign(second.env, ago(3 * MINUTE));
  for (const { team } of [second, third]) team.program("worker", WORKER);
  await network.join(nats.url, first, second);
  await network.join(line.url, third);
  for (let id = 1; id <= CONTESTED; id++) await first.json(`send --subject Contested-${id} --no-wake`);
  await Promise.all(machines.map((machine) => machine.sees(`${CONTESTED}`)));

  // What the writers themselves were told.
  const accepted = new Map();
  const claims = [];
  const failures = [];
  let isMended = false;
  const insist = async (machine, command) => {
    for (let key = ""; ; ) {
      const reply = JSON.parse((await machine.run(`${command}${key} --json`)).stdout);
      if (!["STORE_UNAVAILABLE", "MAYBE_STORED"].includes(reply.error?.code)) return reply;
      failures.push({ machine, ...reply.error });
      key ||= / --key \w{16}/.exec(reply.error.next)?.[0] ?? "";
      if (machine === third) await until(() => isMended || !line.isCut, PATIENT);
    }
  };
  const write = async (index) => {
    const machine = machines[index % 3];
    const name = `writer-${index}`;
    const send = async (subject, flags) => {
      const { id, error } = await insist(machine, `send --as ${name} --subject ${subject} ${flags}`);
      expect(error).toBeUndefined();
      accepted.set(subject, id);
    };
    await send(`First-${index}`, "--to pi --no-wake");
    const id = `${(index % CONTESTED) + 1}`;
    const { error } = await insist(machine, `claim ${id} --as ${name}`);
    claims.push({ id, name, hasWon: !error });
    // However the others have fared by then, some write meets the cut.
    if (machine === third && index % 2 === 0) await until(() => line.isCut || isMended, PATIENT);
    await send(`Second-${index}`, index % 4 === 0 ? "--to worker" : "--to pi --no-wake");
  };
  const strike = async () => {
    const { copies } = await first.json("remote status");
    expect(copies).toHaveLength(3);
    const leader = nats.nodes.find(({ name }) => name === copies.find(({ leader }) => leader).server);
    return async (writers) => {
      await until(() => accepted.size >= 10, PATIENT);
      await nats.kill(leader);
      await until(() => accepted.size >= 35, PATIENT);
      line.cut();
      await Promise.all(writers.filter((_, index) => machines[index % 3] !== third));
      await until(() => failures.some(({ machine }) => machine === third), PATIENT);
      line.mend();
      isMended = true;
      await nats.revive(leader);
    };
  };
  const trouble = await strike();
  const writers = Array.from({ length: WRITERS }, (_, index) => write(index));
  await Promise.all([trouble(writers), ...writers]);

  const woken = [...accepted].flatMap(([subject, id]) =>
    /^Second/.test(subject) && subject.slice(7) % 4 === 0 ? id : [],
  );
  const isOver = async () => {
    const [{ tasks }, { runs }] = [await first.json("board --all"), await first.json("ps")];
    const heads = new Set(machines.map(({ history }) => history.at(-1).id));
    return (
      runs.length === 0 &&
      heads.size === 1 &&
      woken.every((id) => tasks.find((task) => task.id === id)?.status === "completed")
    );
  };
  await until(isOver, PATIENT);
  for (const { team } of machines) await team.stop();

  const outline = ({ id, subject, status, from, to, createdAt }) => ({ id, subject, status, from, to, createdAt });
  const { length } = machines.map(({ history }) => history).sort((a, b) => a.length - b.length)[0];
  const [tasks, ...others] = await Promise.all(
    machines.map(async (one) => (await one.json("board --all")).tasks.map(outline)),
  );
  for (const [index, other] of others.entries()) {
    expect(other).toEqual(tasks);
    expect(machines[index + 1].history.slice(0, length)).toEqual(first.history.slice(0, length));
  }
  const written = tasks.filter(({ from }) => from !== "human");
  expect(written.map(({ subject, id }) => [subject, id]).sort()).toEqual([...accepted].sort());
  expect(accepted.size).toBe(2 * WRITERS);

  const claimed = first.history.flatMap(({ actor, events }) =>
    events.flatMap(({ action, task }) => (action === "claim" ? { id: task, name: actor.name } : [])),
  );
  for (let id = 1; id <= CONTESTED; id++) {
    const [winner, ...more] = claimed.filter((claim) => claim.id === `${id}`);
    expect(more).toEqual([]);
    // One whose claim was never confirmed has been told that it is taken, by itself.
    const told = claims.filter((claim) => claim.id === `${id}` && claim.hasWon).map(({ name }) => name);
    expect([[], [winner.name]]).toContainEqual(told);
  }
  const prompts = machines.flatMap(({ team }) => team.launches.map(({ prompt }) => prompt));
  for (const id of woken)
    expect(
      prompts.filter((prompt) => prompt.includes(`claim ${id}\``)),
      id,
    ).toHaveLength(1);
  expect(woken).toHaveLength(WRITERS / 4);
});
