import { readFileSync } from "node:fs";
import { Agent } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { until } from "../test/support/scratch.js";
import { startServer } from "../test/support/server.js";
import { idlePercent } from "./idle.js";

const STREAMS = 200;
const PER_SECOND = 500;
const SECONDS = 30;

/**
 * Requests at a fixed rate, whether or not the last has been answered. One in `writeEvery` sends a task, and the others
 * read one. Every stream must hear of every task once and in order, while one more stream reads nothing.
 */
export async function serverLoad(box, writeEvery) {
  const server = await startServer(box);
  const heard = Array.from({ length: STREAMS }, () => []);
  for (const tasks of heard) {
    const onEvent = ({ data }) =>
      tasks.push(...(data.entries ?? []).filter(({ type }) => type === "task.sent").map(({ task }) => +task));
    await server.follow("/api/events", { onEvent });
  }
  (await server.follow("/api/events", { onEvent() {} })).response.pause();
  const [{ id }] = (await server.json("GET /api/tasks?limit=1")).tasks;

  const agent = new Agent({ keepAlive: true, maxSockets: 100 });
  const [accepted, milliseconds] = [[], []];
  const calls = [];
  let failed = 0;
  const call = async (isWrite) => {
    const start = performance.now();
    const request = isWrite
      ? ["POST /api/tasks", { to: "gemini", subject: "Measure", wake: false }]
      : [`GET /api/tasks/${id}`, undefined];
    const { status = 0, json } = await server.call(...request, { agent }).catch(() => ({}));
    milliseconds.push(performance.now() - start);
    if (status !== (isWrite ? 201 : 200)) failed++;
    else if (isWrite) accepted.push(+json.id);
  };
  const start = performance.now();
  while (calls.length < PER_SECOND * SECONDS) {
    const due = Math.min(((performance.now() - start) * PER_SECOND) / 1000, PER_SECOND * SECONDS);
    while (calls.length < due) calls.push(call(calls.length % writeEvery === 0));
    await delay(2);
  }
  await Promise.all(calls);
  const perSecond = (calls.length * 1000) / (performance.now() - start);
  await until(() => heard.every((tasks) => tasks.length >= accepted.length)).catch(() => {});
  const expected = accepted.sort((a, b) => a - b).join();
  const lost = failed + heard.filter((tasks) => tasks.join() !== expected).length;
  const megabytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, "utf8"))[1]) / 1024;
  agent.destroy();
  await server.stop();
  return { perSecond, lost, megabytes, milliseconds };
}

/** The share of one core that a server with an open stream uses while nothing happens. */
export async function idleServerPercent(box) {
  const server = await startServer(box);
  await server.follow("/api/events");
  await server.json("GET /api/board");
  const percent = await idlePercent(server.child.pid);
  await server.stop();
  return percent;
}
