import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { lineOf } from "../support/journal-lines.js";
import { until } from "../support/scratch.js";
import { startServer } from "../support/server.js";
import { test } from "../support/team.js";

const seqsOf = (stream) => stream.named("change").map(({ id }) => Number(id));

test("a reader that reconnects, also to another server, gets each commit once and in order", async ({
  box,
  team,
  expect,
}) => {
  const first = await startServer(box);
  const before = await first.follow("/api/events");
  await team.send("codex", ["--no-wake"]);
  await until(() => before.named("change").length === 1);
  expect(before.events.map(({ event }) => event).filter((name) => name !== "ping")).toEqual(["ready", "change"]);
  expect(before.named("change")[0].data.entries.at(-1)).toMatchObject({ type: "task.sent", task: "1", by: "human" });
  expect((await first.stop()).code).toBe(0);
  await before.closed;

  await team.send("codex", ["--no-wake"]);
  const second = await startServer(box);
  const sends = Array.from({ length: 30 }, () => second.json("POST /api/tasks", { subject: "More" }));
  const after = await second.follow("/api/events", { lastId: "1" });
  await Promise.all(sends);
  await until(() => seqsOf(after).includes(32));
  expect(seqsOf(after)).toEqual(Array.from({ length: 31 }, (_, index) => index + 2));

  const lost = await second.follow("/api/events", { lastId: "999" });
  expect(await until(() => lost.events[0])).toMatchObject({ event: "reset", id: "32" });
  expect((await second.call("GET /api/events", undefined, { headers: { "last-event-id": "x" } })).status).toBe(400);
});

test("a reader that stalls is dropped, and the others lose nothing", async ({ box, team, expect }) => {
  await team.send("codex", ["--no-wake"]);
  const server = await startServer(box);
  let [seq, last, heard] = [1, team.commits[0], 1];
  const healthy = await server.follow("/api/events", { onEvent: ({ event }) => (heard += Number(event === "change")) });
  const stalled = await server.follow("/api/events", { onEvent() {} });
  stalled.response.pause();
  const events = Array(100).fill({ type: "task.linked", task: "1", after: [] });
  // Far more than the system's buffers hold, at about 15 KB a commit.
  while (seq < 1500) {
    const lines = Array.from({ length: 20 }, () => {
      last = { ...last, seq: ++seq, id: `by-hand-${seq}`, prev: last.id, events };
      return `${lineOf(last)}\n`;
    });
    appendFileSync(join(box.data, "activity.jsonl"), lines.join(""));
    await until(() => heard === seq);
  }
  stalled.response.resume();
  await stalled.closed;
  expect([stalled.response.complete, healthy.response.destroyed]).toEqual([false, false]);
});
