import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { connectMcp } from "../test/support/mcp.js";
import { until } from "../test/support/scratch.js";

/** Round trips through the official client, to a server that is already running. */
export async function mcpCalls(box, rounds) {
  const { client, call } = await connectMcp(box, { args: ["--as", "codex"] });
  const samples = {};
  const timed = async (name, args) => {
    // A read's receipt is stored after its reply. No model calls again so soon that it would wait for that.
    await delay(10);
    const start = performance.now();
    const { text, isError } = await call(name, args);
    if (isError) throw new Error(text);
    samples[name] = [...(samples[name] ?? []), performance.now() - start];
    return text;
  };
  for (let index = 0; index < rounds; index++) {
    const [, task_id] = /task (\d+)/.exec(
      await timed("bridge_send", { to: "codex", subject: "Measure", no_wake: true }),
    );
    await timed("bridge_status");
    await timed("bridge_show", { task_id });
    await timed("bridge_claim", { task_id });
    await timed("bridge_done", { task_id, result: "Measured." });
  }
  const listBytes = Buffer.byteLength(JSON.stringify(await client.listTools()));
  await client.close();
  return { samples, listBytes };
}

/** From the moment that `done` stamps its journal entry, before writing it, until the `wait` process has exited. */
export async function doneToWait(box, rounds) {
  const samples = [];
  for (let index = 0; index < rounds; index++) {
    const { id } = await box.json("send --as claude --to codex --subject Measure --no-wake");
    await box.json(`claim ${id} --as codex`);
    const waiting = box.start(`wait ${id} --as claude`);
    const returned = once(waiting, "exit").then(Date.now);
    await delay(400);
    const { updatedAt } = await box.json(`done ${id} --as codex`);
    samples.push((await returned) - Date.parse(updatedAt));
  }
  return samples;
}

/** A `send` that wakes a configured command: how long it takes, and how long from its start until that command runs. */
export async function wakes(box, rounds) {
  const stamp = join(box.root, "started");
  const agent = box.write(
    "agent.cjs",
    `require("fs").writeFileSync(${JSON.stringify(stamp)}, String(performance.timeOrigin));
     for (const verb of ["claim", "done"]) require("child_process").execFileSync("agentbridge", [verb]);`,
  );
  box.configure({ wake: { launchesPerHour: 1000 }, agents: { sleeper: { command: process.execPath, args: [agent] } } });
  const samples = { send: [], started: [] };
  for (let index = 0; index < rounds; index++) {
    rmSync(stamp, { force: true });
    const start = Date.now();
    const { id } = await box.json("send --as claude --to sleeper --subject Measure");
    samples.send.push(Date.now() - start);
    await box.json(`wait ${id} --as claude`);
    await until(() => existsSync(stamp));
    samples.started.push(Number(readFileSync(stamp, "utf8")) - start);
    await delay(400);
  }
  return samples;
}
