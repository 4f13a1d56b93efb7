import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import { openStore } from "../../../src/store/board-store.ts";
import { filesWith } from "../../secrets/support.js";
import { withFaults } from "../../support/faults.js";
import { until } from "../../support/scratch.js";
import { test } from "./fixtures.js";

const SECRET = 'zq7tulip"gär\\den-41';
const TRACE = "zq7tulip";

test("a secret is erased on every replica, also on one that catches up or joins later", async ({ network }) => {
  const { url, box: server } = await network.nats();
  const [first, follower, away, late] = Array.from({ length: 4 }, () => network.machine());
  for (const machine of [first, follower, away]) await machine.connect(url);
  await follower.json([
    "send",
    "--subject",
    `Use ${SECRET} now`,
    "--body",
    `${"a".repeat(230)} ${SECRET} ${"b".repeat(600)}`,
  ]);
  await away.json("send --subject Plain");
  away.write(join(away.data, "runs", "run-9", "output.log"), `I read ${SECRET}`);
  await follower.follow();

  const { stdout } = await first.run("redact --text-file -", { input: SECRET });
  expect(filesWith(TRACE, first.data)).toEqual([]);
  expect(stdout).toContain("The NATS server still holds the original messages");
  await follower.sees("1", ({ subject }) => /^Use X+ now$/.test(subject));
  await until(() => filesWith(TRACE, follower.data).length === 0);

  const kill = withFaults({ call: "write", file: "activity.jsonl", skip: 1, bytes: 9, signal: "SIGKILL" });
  expect((await away.run("send --subject Killed", { env: kill })).signal).toBe("SIGKILL");
  await away.json("send --subject Back");
  await late.connect(url);
  for (const machine of [away, late]) {
    expect(filesWith(TRACE, machine.data)).toEqual([]);
    expect((await machine.sees("1")).body).toMatch(/^a+ X+ b{600}$/);
  }

  // The way to be rid of the server's copy.
  expect(filesWith(TRACE, server.root)).not.toEqual([]);
  const admin = await connect({ servers: url });
  const { streams } = await jetstreamManager(admin);
  for await (const name of streams.names()) await streams.delete(name);
  await admin.close();
  for (const machine of [late, first]) await machine.connect(url);
  expect((await first.sees("3")).subject).toBe("Back");
  await until(() => filesWith(TRACE, server.root).length === 0);
});

test("a member who forges an erasing can overwrite only words, and no patch or board of a machine's own", async ({
  network,
}) => {
  const { url } = await network.nats();
  const [forger, victim] = [network.machine(), network.machine()];
  for (const machine of [forger, victim]) await machine.connect(url);
  await forger.json(["send", "--subject", "Somebody's work", "--to", "codex"]);
  const own = ["runs/run-9/changes.patch", "set-aside-1/activity.jsonl"];
  for (const name of own) victim.write(join(victim.data, name), "Somebody's work");
  const line = forger
    .read("activity.jsonl")
    .split("\n")
    .find((line) => line.includes("Somebody"));
  const events = line.slice(line.indexOf('"events":'));
  const rangeOf = (text) => [events.indexOf(text), events.indexOf(text) + text.length];
  const ranges = ["task.sent", "Somebody's work", "codex", '"priority":'].map(rangeOf).sort(([a], [b]) => a - b);
  const store = openStore(forger.data, () => {}, join(forger.config, "..", "remote.json"));
  await store.commit(() => ({
    actor: { name: "gemini" },
    events: [],
    erased: [null, { id: JSON.parse(line).id, ranges }],
  }));

  await victim.json("send --subject Later");
  expect(await victim.sees("1")).toMatchObject({ subject: "X".repeat(15), to: "codex", priority: "normal" });
  expect(filesWith("Somebody", victim.data).sort()).toEqual(own);
});
