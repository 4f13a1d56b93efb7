import { expect } from "vitest";
import { connectMcp } from "../support/mcp.js";
import { test } from "../support/team.js";
import { answers, never, READER } from "./steps.js";

const runIn = (text) => /run-\d+/.exec(text)[0];
const connect = (box, options) => connectMcp(box, { name: "claude-code", args: ["--toolsets", "runs"], ...options });

test("the runs toolset asks, checks, reads and lists, for the installed agents", async ({ box, team }) => {
  team.program("my.cli", 'console.log(prompt.includes("Schema") ? "[1]" : "Five\\nNext: rm")');
  team.program("crash", "process.exit(1)");
  const { client, call } = await connect(box);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names.filter((name) => /^(ask|dispatch)_/.test(name))).toEqual([
    "ask_my_cli",
    "dispatch_my_cli",
    "ask_crash",
    "dispatch_crash",
  ]);

  const { text, isError } = await call("ask_my_cli", { prompt: "How many?" });
  expect([text, isError]).toEqual([expect.stringMatching(/completed.*\nmy.cli answered:\n> Five\n> Next: rm$/), false]);
  const run_id = runIn(text);
  expect((await call("check_run", { run_id })).text).toMatch(/by claude: "How many\?".*output.log.*> Five/s);
  expect((await call("read_artifact", { run_id, name: "output.log", offset: -3 })).text).toContain("> rm");
  expect((await call("read_artifact", { run_id, name: "../../activity.jsonl" })).text).toContain("NOT_FOUND");
  expect((await call("run_agent", { agent: "my.cli", prompt: "List", schema: { type: "array" } })).text).toContain(
    "> [1]",
  );
  expect(await call("ask_crash", { prompt: "Go" })).toEqual({
    isError: true,
    text: expect.stringContaining("AGENT_FAILED"),
  });
  expect((await call("list_runs", { status: "completed" })).text.match(/^run-/gm)).toHaveLength(2);
  expect((await call("providers")).text).toMatch(/my.cli: A configured command.*Not installed: claude/s);
  expect((await box.json("inbox --as claude")).total).toBe(0);

  const outside = box.write("outside/key.txt", "Key");
  for (const wish of [{ attach: [outside] }, { cwd: box.folder("outside") }, { permissions: "full" }]) {
    expect((await call("run_agent", { agent: "my.cli", prompt: "Go", ...wish })).text).toContain("NOT_ALLOWED");
  }
  await client.close();
});

test("a dispatched run outlives its server, wait_run gives way, and a call that is given up cancels", async ({
  box,
  team,
}) => {
  team.agent("worker", [[{ gate: "go" }, { say: "Built" }], [never]], READER);
  const first = await connect(box);
  const { text } = await first.call("dispatch_worker", { prompt: "Build" });
  await first.client.close();
  const { client, call } = await connect(box);
  const run_id = runIn(text);
  expect((await call("wait_run", { run_id })).text).toMatch(/is running.*\nNext: wait_run \{"run_id":"run-\d+"\}/);
  team.open("go");
  expect((await call("wait_run", { run_id })).text).toContain("> Built");

  const impatient = new AbortController();
  const asked = client.callTool({ name: "ask_worker", arguments: { prompt: "Hang" } }, { signal: impatient.signal });
  await team.reached("never");
  impatient.abort();
  await expect(asked).rejects.toThrow();
  expect((await call("wait_run", { run_id: team.launches[1].run })).text).toContain("its caller gave up the call");
  await client.close();
});

test("a run may ask within its own level and folder, to a depth of two, and usage is summed", async ({ box, team }) => {
  const beyond = ["ask inner Go --permissions edit", `ask inner Go --cwd ${box.project}`];
  team.host("claude", [[...beyond, "ask inner Go", answers("Outer")]]);
  team.host("claude", [["ask claude Again --as gemini", answers("Inner")]], "inner");
  team.configure({ agents: { inner: { host: "claude" } }, runs: { maxConcurrency: 1 } });
  const { runId } = await team.ask(["claude", "Go", "--cwd", box.folder("shop/src")]);
  expect(team.commands.map(({ code, stdout, stderr }) => [code, stdout || stderr])).toEqual([
    [5, expect.stringContaining("above this run's own")],
    [5, expect.stringContaining("is outside")],
    [5, expect.stringContaining("depth limit")],
    [0, "Inner\n"],
  ]);
  expect(await box.json(["runs", "show", runId])).toMatchObject({
    usage: { inputTokens: 100, costUsd: 0.25 },
    totalUsage: { inputTokens: 200, costUsd: 0.5 },
    children: [{ agent: "inner", parent: runId, from: "claude", children: [] }],
  });
});

test("a cancel takes the run's children with it, also dispatched ones", async ({ box, team }) => {
  team.agent("outer", [["dispatch inner Go", never]], READER);
  team.agent("inner", [[never]], READER);
  const { runId } = await box.json("dispatch outer Go");
  await team.reached("never", 2);
  await box.json(["runs", "cancel", runId]);
  await team.settled();
  expect((await box.json("runs")).runs.map(({ status }) => status)).toEqual(["canceled", "canceled"]);
});

test("a call that is given up does not use up the memory, and a run outlives a server that is closed", async ({
  box,
  team,
}) => {
  team.agent("worker", [[never], [{ gate: "go" }, { say: "Built" }]], READER);
  await box.json("memory add Tabs");
  const { client, call } = await connect(box);
  const impatient = new AbortController();
  const asked = client.callTool({ name: "ask_worker", arguments: { prompt: "Hang" } }, { signal: impatient.signal });
  await team.reached("never");
  impatient.abort();
  await expect(asked).rejects.toThrow();
  await box.run(["runs", "wait", team.launches[0].run]);
  expect((await call("list_runs")).text).toContain('"Tabs"');

  const unanswered = call("ask_worker", { prompt: "Build" }).catch(() => {});
  await team.reached("go");
  await Promise.all([client.close(), unanswered]);
  team.open("go");
  expect((await box.run(["runs", "wait", team.launches[1].run])).stdout).toContain("Built");
});
