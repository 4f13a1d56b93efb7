import { readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect, headers } from "@nats-io/transport-node";
import { expect } from "vitest";
import { journalLines, subjects } from "../../support/data-folder.js";
import { lineOf } from "../../support/journal-lines.js";
import { test } from "./fixtures.js";

/** The messages that two machines of format 1 left in their stream. `<5 x>` stands for five of that letter. */
const MESSAGES = JSON.parse(readFileSync(new URL("../../released/format-1/stream.json", import.meta.url), "utf8"));
const SUBJECT = "agentbridge.default.journal";

async function withStream(url, use) {
  const nats = await connect({ servers: url });
  try {
    return await use(await jetstreamManager(nats));
  } finally {
    await nats.close();
  }
}

function publish(manager, { label, data }) {
  const own = headers();
  own.set("Agentbridge", label);
  const whole = data.replace(/<(\d+) x>/g, (_, times) => "x".repeat(times));
  return manager.jetstream().publish(SUBJECT, whole, { headers: own });
}

function flip(machine, from, to) {
  const path = join(machine.data, "activity.jsonl");
  writeFileSync(path, machine.read("activity.jsonl").replace(from, to));
  utimesSync(path, 1, 1);
}

test("a stream of format 1 opens whole, and goes on in format 2", async ({ network }) => {
  const { url } = await network.nats(1, "max_payload: 65536");
  await withStream(url, async (manager) => {
    await manager.streams.add({ name: "agentbridge-default", subjects: [SUBJECT] });
    for (const message of MESSAGES) await publish(manager, message);
  });
  const [first, second] = [network.machine(), network.machine()];
  await first.connect(url);
  const large = `${"y".repeat(70_000)} end`;
  await first.json(["send", "--subject", "After", "--body", large, "--no-wake"]);
  await second.connect(url);

  for (const machine of [first, second]) {
    expect(await subjects(machine)).toEqual({ 1: "Before", 2: "Large", 4: "After" });
    expect(await machine.json("show 1")).toMatchObject({ status: "completed", result: "Finished" });
    expect((await machine.json("show 2 --full")).body).toBe(`${"x".repeat(70_000)} end`);
    expect((await machine.json("show 4 --full")).body).toBe(large);
    expect((await machine.json("show 3")).directive).toBe("Carefully");
    // Also those of format 1 have a checksum here.
    expect(journalLines(machine).filter((line) => line !== lineOf(JSON.parse(line)))).toEqual([]);
  }
  expect(await first.json("send --subject Again --key once")).toMatchObject({ id: "1" });
});

test("a message without a checksum is not taken once the team has left format 1", async ({ network }) => {
  const { url } = await network.nats();
  const machine = network.machine();
  await machine.connect(url);
  await machine.json("send --subject Kept --no-wake");
  const { seq, id, at, actor } = machine.history.at(-1);
  const events = [{ type: "task.changed", task: "1", action: "cancel", status: "canceled" }];
  const data = JSON.stringify({ v: 1, seq: seq + 1, id: "late", prev: id, at, actor, events });
  const label = JSON.stringify({ id: "late", head: { seq: seq + 1, id: "late" }, follows: id, machine: "other" });
  await withStream(url, (manager) => publish(manager, { label, data }));
  expect((await machine.run("send --subject Refused")).stderr).toContain("cannot read message");
  expect(await machine.json("show 1")).toMatchObject({ status: "pending" });
});

test("a changed line never reaches the team, and a replica that has one is fetched anew", async ({ network }) => {
  const { url } = await network.nats();
  const [first, second] = [network.machine(), network.machine()];
  for (const subject of ["Pay-100", "Later"]) await first.json(`send --subject ${subject} --no-wake`);
  flip(first, "Pay-100", "Pay-900");
  for (const machine of [first, second]) await machine.connect(url);
  expect(await subjects(second)).toEqual({ 1: "Pay-100", 2: "Later" });

  flip(second, /Later(?![\s\S]*Later)/, "Never");
  expect((await second.run("doctor")).stdout).toMatch(/is damaged.*\n.*remote connect --set-aside/);
  expect((await second.json("remote connect --set-aside")).setAside).toContain("set-aside-");
  expect(await subjects(second)).toEqual({ 1: "Pay-100", 2: "Later" });
});
