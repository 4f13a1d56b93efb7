import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { taskIn, test } from "./fixtures.js";

async function isIdle(box, name) {
  return (await box.json("agents")).agents.some((agent) => agent.name === name && agent.state === "idle");
}

/** Cline draws its prompt before it takes keys. */
async function untilItListens(window) {
  const isEchoed = () => window.press("z").then(async () => /[>❯] z/.test(await window.screen()));
  await until(isEchoed, { timeout: 60_000, what: "the window to take keys" });
}

/** A window of Cline hands its session to a daemon. This one gets a port of its own, and is stopped by the caller. */
async function withDaemon(box) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  box.env.CLINE_HUB_PORT = String(server.address().port);
  await once(server.close(), "close");
  delete box.env.CLINE_SESSION_BACKEND_MODE;
  return () => box.spawn("cline", ["hub", "stop"]).ended;
}

test.for(["qwen", "cline"])(
  "%s on a terminal hears before it stops, is woken when idle, and is not once the terminal has closed",
  async (name, { box, rig }) => {
    const stopDaemon = name === "cline" ? await withDaemon(box) : () => {};
    try {
      await rig.wire(name);
      const window = await rig.open(name);
      await untilItListens(window);
      await window.enter("Good morning");
      const first = await window.turn();
      await box.json(["send", "--to", name, "--subject", "Count the tests"]);
      const early = taskIn(await first.tryToEnd());
      await first.mcp("bridge_claim", { task_id: early });
      await first.mcp("bridge_done", { task_id: early, result: "There are 42" });
      await first.end();
      await until(() => isIdle(box, name));

      const { id } = await box.json(["send", "--to", name, "--subject", "Count the docs"]);
      const woken = await window.turn();
      expect(woken.transcript).toContain("Good morning");
      expect(woken.heard).toContain("agentbridge");
      expect(await woken.mcp("bridge_claim", { task_id: id })).toContain("Count the docs");
      await woken.shell(`agentbridge done ${id} --result "There are 7"`);
      await woken.end();
      expect(await box.json(["show", id])).toMatchObject({ status: "completed", result: "There are 7" });
      expect(rig.events("delivery.attempted")).toContainEqual(expect.objectContaining({ task: id, channel: "wake" }));
      expect(rig.events("task.changed")).toMatchObject(Array(4).fill({ actor: { name } }));

      await until(() => isIdle(box, name));
      await window.close();
      await until(() => rig.events("session.ended").length > 0, { timeout: 10_000, what: "the session to end" });
      await box.json(["send", "--to", name, "--subject", "Count the rest"]);
      expect((await rig.woken(name)).transcript).not.toContain("Good morning");
    } finally {
      await stopDaemon();
    }
  },
);

test.for(["qwen", "cline"])("attach opens a run of %s with its conversation", async (name, { box, rig }) => {
  await box.json(["send", "--to", name, "--subject", "Migrate the orders", "--in-place"]);
  const run = await rig.woken(name);
  await run.shell("agentbridge claim 1");
  await until(() => rig.events("run.identified").length > 0);

  const window = await rig.open(name, ["-c", "agentbridge attach 1; cat"], "agentbridge claim 1", "sh");
  await window.shows(name === "qwen" ? "Type your message" : "scripted-model");
  await untilItListens(window);
  await window.enter("Where are you");
  const turn = await window.turn();
  expect(turn.transcript).toMatch(/Migrate the orders.*Claimed task 1.*Where are you/s);
  expect(await box.json("show 1")).toMatchObject({ status: "working", to: "human" });
});
