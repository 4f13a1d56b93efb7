import { rmSync, utimesSync } from "node:fs";
import { expect } from "vitest";
import { ago, DAY, inClaude, inCodex } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { FINISH, test } from "../support/team.js";

const RULES = "# 1. Tests\nRun them.\n# 2. Keys\nHide them.\n";
const SEND = "send --subject Cart --no-wake";
const first = { env: inCodex("first") };
const second = { env: inCodex("second") };

function govern(box, enforcement) {
  box.configure({ constitution: { enforcement }, wake: { enabled: false } });
  return box.write("shop/CONSTITUTION.md", RULES);
}

const readersOn = (box) => JSON.parse(box.read("board.json")).readings.map(({ name, session }) => session ?? name);

test("by default a session is warned until it has read all of it, and the person never", async ({ box }) => {
  govern(box);
  const warned = { code: 0, stderr: expect.stringContaining("`agentbridge constitution`") };
  expect((await box.hook("codex", "SessionStart", "first")).text).toContain("`agentbridge constitution`");
  expect(await box.run(SEND)).toMatchObject({ code: 0, stderr: "" });
  expect(await box.run("constitution 1", first)).toMatchObject(warned);
  expect(await box.run("inbox", first)).toMatchObject(warned);
  expect(await box.run("claim 1", first)).toMatchObject(warned);
  expect(await box.run("constitution", first)).toMatchObject({ code: 0, stderr: "" });
  expect(await box.run("done 1", first)).toMatchObject({ code: 0, stderr: "" });
  expect(await box.run(SEND, second)).toMatchObject(warned);
  expect((await box.json("checkpoint --summary Start", second)).flag ?? null).toBeNull();
});

test("medium flags each session's first checkpoint without the tag, and stores it", async ({ box }) => {
  govern(box, "medium");
  const flagOf = async (caller, more = "") =>
    (await box.json(`checkpoint --summary Start${more}`, caller)).flag ?? null;
  expect((await box.run("constitution", first)).stdout).toContain("--tags constitution-read");
  expect(await flagOf(first, " --tags constitution-read")).toBeNull();
  expect(await flagOf(first)).toBeNull();
  expect(await flagOf(second)).toContain("constitution-read");
  expect(await flagOf(second)).toBeNull();
  expect(await flagOf({})).toBeNull();
});

test("hard refuses a session's changes until it has read the present wording", async ({ box }) => {
  const file = govern(box, "hard");
  await box.json("send --to codex --subject Cart --no-wake");
  for (const change of ["claim 1", SEND, "checkpoint --summary Start"]) {
    expect(await box.run(change, first)).toMatchObject({ code: 5, stderr: expect.stringContaining("constitution") });
  }
  await box.json("show 1", first);
  expect(await box.json("show 1")).toMatchObject({ status: "pending", delivery: { status: "acknowledged" } });

  await box.json("constitution", first);
  expect((await box.run("claim 1", second)).code).toBe(5);
  box.write(file, RULES.replaceAll("\n", "\r\n"));
  utimesSync(file, 1, 1);
  await box.json("claim 1", first);

  box.write(file, RULES.replace("Hide", "Show").replaceAll("\n", "\r\n"));
  utimesSync(file, 1, 1);
  expect(await box.run("done 1", first)).toMatchObject({ code: 5, stderr: expect.stringContaining("has changed") });
  rmSync(file);
  expect(await box.run("done 1", first)).toMatchObject({ code: 0, stderr: "" });
});

test("hard is not turned off by a slip in the path, and guidance can still be acknowledged", async ({ box }) => {
  box.configure({ constitution: { enforcement: "hard", file: "~/typo.md" } });
  expect(await box.run(SEND, first)).toMatchObject({ code: 2, stderr: expect.stringContaining("does not exist") });
  await box.json("guide --to codex --directive Stop --no-wake");
  await box.json("guidance ack 1", first);
});

test("a session's commands and MCP calls share one reading", async ({ box }) => {
  govern(box, "hard");
  const { client, call } = await connectMcp(box, { name: "codex-mcp-client", args: ["--toolsets", "board,coder"] });
  const send = (threadId) => call("bridge_send", { subject: "Cart", no_wake: true }, { threadId });
  expect(await send("first")).toMatchObject({ isError: true, text: expect.stringContaining("Read all of it first") });
  await call("read_constitution", {}, { threadId: "first" });
  // A server stores a reading after its reply, and before it takes the next call.
  expect((await send("second")).isError).toBe(true);
  await box.json(SEND, first);
  await box.json("constitution", second);
  expect((await send("second")).isError).toBe(false);
  await client.close();
});

test("where commands have no session, a reading holds until the name's next session starts", async ({ box }) => {
  govern(box, "hard");
  const gemini = { env: { GEMINI_CLI: "1" } };
  const start = (session_id) =>
    box.run("hook gemini start", { input: JSON.stringify({ session_id, hook_event_name: "SessionStart" }) });
  await start("one");
  await box.json("constitution", gemini);
  await box.json(SEND, gemini);
  expect(readersOn(box).sort()).toEqual(["gemini", "one"]);
  await start("two");
  expect((await box.run(SEND, gemini)).code).toBe(5);
});

test("a reading goes with its session or its context, and a name's after a day", async ({ box }) => {
  govern(box, "hard");
  await box.json("constitution --as old", { env: ago(2 * DAY) });
  expect((await box.run(`${SEND} --as old`)).code).toBe(5);

  const claude = { env: inClaude("window") };
  await box.hook("claude", "SessionStart", "window", claude);
  await box.json("constitution", claude);
  await box.hook("claude", "SessionStart", "window", { ...claude, fields: { source: "compact" } });
  expect((await box.run(SEND, claude)).code).toBe(5);

  await box.json("constitution", claude);
  expect(readersOn(box)).toEqual(["window", "claude"]);
  await box.hook("claude", "SessionEnd", "window", claude);
  await box.json(SEND);
  expect(readersOn(box)).toEqual([]);
});

test("under hard, a client can read it with any toolset, and from outside is told where", async ({ box }) => {
  box.write("shop/CONSTITUTION.md", "# Rules\n");
  box.configure({ constitution: { enforcement: "hard" } });
  await box.json("log --what Begin");
  const { client, call } = await connectMcp(box, { cwd: box.home, args: ["--toolsets", "team"] });
  const message = { body: "Hello", project: "shop" };
  const way = 'read_constitution {"project":"shop"}';
  expect(await call("send_message", message)).toEqual({ isError: true, text: expect.stringContaining(way) });
  expect((await call("read_constitution")).text).toContain(way);
  await call("read_constitution", { project: "shop" });
  expect((await call("send_message", message)).isError).toBe(false);
  await client.close();
});

test("a run is told of it before its tasks", async ({ box, team }) => {
  box.write("shop/CONSTITUTION.md", "# Rules\n");
  team.agent("worker", [FINISH]);
  await team.send("worker");
  await box.json("wait 1");
  expect(JSON.stringify(team.launches)).toMatch(/This project has a constitution.*Fix the cart/);
});
