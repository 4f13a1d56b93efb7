import { existsSync } from "node:fs";
import { expect } from "vitest";
import { ago, DAY, HOUR, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { until } from "../support/scratch.js";

const deliveryOf = async (box, id) => (await box.json(`show ${id}`)).delivery.status;

test("reading an empty board creates no board", async ({ box }) => {
  for (const args of [
    "inbox",
    "board --all",
    "status",
    "activity",
    "agents",
    "whoami",
    "project list",
    "clean --all",
  ]) {
    expect(await box.run(args), args).toMatchObject({ code: 0, stderr: "" });
  }
  expect(existsSync(box.data)).toBe(false);
});

test.for(["inbox", "show 1", "claim 1", "status"])("%s by the recipient acknowledges a task", async (args, { box }) => {
  await box.json("send --to codex --subject S --no-wake");
  await box.json(`${args} --as codex`);
  expect(await deliveryOf(box, 1)).toBe("acknowledged");
});

test("the one-liner, the board and other people's reads acknowledge nothing", async ({ box }) => {
  await box.json("send --to codex --subject S --priority urgent --no-wake");
  expect((await box.run("status --oneliner --as codex")).stdout).toBe(
    "codex in shop: 1 waiting (1 urgent), 0 in hand, 1 open\n",
  );
  for (const args of ["board --as codex", "activity --as codex", "show 1 --as gemini"]) await box.json(args);
  expect(await deliveryOf(box, 1)).toBe("queued");
});

test("a result is in the sender's inbox once, and work stays there until it is done", async ({ box }) => {
  await box.json("send --as claude --to codex --subject S");
  await box.json("claim --as codex");
  expect((await box.json("inbox --as codex")).tasks).toMatchObject([{ id: "1", reason: "working" }]);
  await box.json("done --as codex --result Fixed");
  expect(await box.json("inbox --as claude")).toMatchObject({
    total: 1,
    tasks: [{ reason: "result", entry: { body: "Fixed" } }],
  });
  const empty = { total: 0, tasks: [], guidance: [], messages: [], checkpoints: [] };
  expect(await box.json("inbox --as claude")).toEqual(empty);
  expect(await box.json("inbox --as codex")).toEqual(empty);
});

test("text lists are capped and acknowledge only what they show; JSON lists are whole", async ({ box }) => {
  const { client, call } = await connectMcp(box);
  for (let index = 0; index < 25; index++) await call("bridge_send", { to: "codex", subject: "S", no_wake: true });
  await client.close();
  expect((await box.run("board")).stdout).toContain("5 more: `agentbridge board --limit 25`");
  expect((await box.run("inbox --as codex")).stdout).toContain("5 more: `agentbridge inbox --limit 25 --as codex`");
  const { tasks } = await box.json("board");
  expect(tasks.map(({ delivery }) => delivery.status)).toEqual([
    ...Array(20).fill("acknowledged"),
    ...Array(5).fill("queued"),
  ]);
  expect(await box.json("board --limit 2")).toMatchObject({ total: 25, tasks: [{ id: "1" }, { id: "2" }] });
});

test("clean archives closed tasks, which show and board --all still find", async ({ box }) => {
  for (const days of [3, 0]) {
    const { id } = await box.json("send --subject S", { env: ago(days * DAY) });
    await box.json(`cancel ${id}`, { env: ago(days * DAY) });
  }
  await box.json("send --subject Open");
  const ids = async (args) => (await box.json(args)).tasks.map(({ id }) => id);
  expect(await ids("clean")).toEqual([]);
  expect(await ids("clean --all --dry-run")).toEqual(["1", "2"]);
  expect(await ids("clean --days 2")).toEqual(["1"]);
  expect(await ids("clean --all")).toEqual(["2"]);
  expect(await ids("board")).toEqual(["3"]);
  expect(await ids("board --all")).toEqual(["3", "2", "1"]);
  expect((await box.json("show 1")).status).toBe("canceled");
});

test("activity goes back as far as asked, and --follow goes on", async ({ box }) => {
  await box.json("send --subject Old", { env: ago(3 * HOUR) });
  await box.json("send --subject New");
  expect((await box.json("activity --since 2h")).entries).toMatchObject([
    { type: "task.sent", task: "2", by: "human" },
  ]);

  const follower = box.start("activity --follow --since 2h --json");
  await until(() => follower.output.stdout);
  await box.json("claim 2 --as codex");
  await until(() => follower.output.stdout.includes("claimed"));
  follower.kill();
  const lines = (await follower.ended).stdout.trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).summary)).toEqual(['sent task 2 to anyone: "New"', "claimed task 2"]);
});

test("wait returns when the task closes, and with 124 when time runs out", async ({ box }) => {
  await box.json("send --as claude --to codex --subject S --no-wake");
  expect(await box.run("wait 1 --as claude --timeout 0.1")).toMatchObject({
    code: 124,
    stderr: expect.stringContaining("still pending"),
  });
  const [forWork, forEnd] = [box.json("wait 1 --for working"), box.json("wait 1 --as claude")];
  await box.json("claim --as codex");
  expect((await forWork).status).toBe("working");
  await box.json("done --as codex --result Fixed");
  expect(await forEnd).toMatchObject({ status: "completed", result: "Fixed" });
  expect((await box.run("wait 1 --for review_requested")).code).toBe(4);
});
