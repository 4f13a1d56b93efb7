import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, DAY, inCodex } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

/** A hook that records its input and then runs `code`. `heard` gives what it has recorded. */
function hookOn(box, on, code = "", settings = {}) {
  const log = join(box.root, "heard.jsonl");
  const script = `const fs = require("node:fs");
    const input = fs.readFileSync(0, "utf8");
    fs.appendFileSync(process.argv[1], input);
    const event = JSON.parse(input);
    ${code}`;
  const lines = () => (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : []);
  const heard = () => lines().map((line) => JSON.parse(line));
  return { hook: { on, command: "node", args: ["-e", script, log], ...settings }, heard };
}

const named = (events) => events.map(({ event, task, run }) => `${event} ${task?.id ?? run.agent}`);

test("a hook hears each state of tasks and runs once and in order, and nothing from before it", async ({
  box,
  team,
}) => {
  team.agent("worker", [FINISH]);
  team.program("broken", "process.exit(3)");
  await team.send("gemini", ["--no-wake"]);
  const tasks = ["pending", "working", "completed", "failed"].map((status) => `task.${status}`);
  const { hook, heard } = hookOn(box, [...tasks, "run.running", "run.completed", "run.failed"]);
  team.configure({ eventHooks: [hook] });

  const subject = '$(touch owned) "; rm -rf';
  await box.json(["send", "--to", "worker", "--subject", subject, "--body", "x".repeat(5000)]);
  await team.settled();
  await box.json("claim 1 --as gemini");
  await box.json("comment 1 --body Hello --no-wake");
  const { runId } = await team.ask(["broken", "Hello"]);
  await team.settled();
  expect(named(heard())).toEqual([
    ...["task.pending 2", "run.running worker", "task.working 2", "task.completed 2", "run.completed worker"],
    "task.working 1",
    ...["task.pending 3", "run.running broken", "task.working 3", "task.failed 3", "run.failed broken"],
  ]);
  expect(new Set(heard().map(({ id }) => id)).size).toBe(11);
  expect(heard()[0].task.text).toHaveLength(4000);
  expect(heard()[3]).toEqual({
    ...{ id: expect.any(String), event: "task.completed", at: expect.any(String), by: "worker", run: null },
    task: { id: "2", status: "completed", subject, from: "human", to: "worker", project: "shop", text: "finished" },
  });
  expect(heard().at(-1).run).toMatchObject({ id: runId, taskIds: ["3"], error: { code: "AGENT_FAILED" } });
});

test("a hook that fails, hangs or is missing harms neither the board nor the next, and doctor says so", async ({
  box,
  team,
}) => {
  const on = ["task.pending"];
  const { hook, heard } = hookOn(box, on);
  const hanging = { on, command: "node", args: ["-e", "setInterval(() => {}, 1000)"], timeoutSeconds: 1 };
  const failing = { on, command: "node", args: ["-e", 'console.error("No such channel"); process.exit(7)'] };
  team.configure({ eventHooks: [{ on, command: "absent" }, hanging, failing, hook] });
  expect(await box.run("send --to gemini --subject Cart --no-wake")).toMatchObject({ code: 0, stderr: "" });
  await team.settled();
  expect(named(heard())).toEqual(["task.pending 1"]);
  expect(team.commits).toHaveLength(1);
  const log = readFileSync(join(box.config, "..", "event-hooks", "failures.log"), "utf8");
  expect(log).toMatch(/absent, on task.pending: .*not found.*\n.*stopped after 1 s\n.*code 7: No such channel\n$/);
  expect((await box.run("doctor")).stdout).toContain("Event hooks have failed 3 times");
});

test("racing writers' events each come once, and a sandbox's with the next command outside it", async ({
  box,
  team,
}) => {
  const { hook, heard } = hookOn(box, ["task.pending"]);
  team.configure({ eventHooks: [hook] });
  await team.send("gemini", ["--no-wake"], { env: { CODEX_SANDBOX: "1" } });
  await team.settled();
  expect(heard()).toEqual([]);
  await Promise.all(Array.from({ length: 5 }, () => team.send("gemini", ["--no-wake"])));
  await team.settled();
  expect(heard().map(({ task }) => task.id)).toEqual(["1", "2", "3", "4", "5", "6"]);
});

test("a call that was cut off is made again under the same id", async ({ box, team }) => {
  const hangsOnce =
    'if (!fs.existsSync("once")) { fs.writeFileSync("once", "" + process.ppid); setInterval(() => {}, 1000); }';
  const { hook, heard } = hookOn(box, ["task.pending"], hangsOnce);
  team.configure({ eventHooks: [hook] });
  await team.send("gemini", ["--no-wake"]);
  const marker = join(box.config, "..", "once");
  process.kill(await until(() => existsSync(marker) && Number(readFileSync(marker, "utf8"))), "SIGTERM");
  await team.settled();
  await team.send("gemini", ["--no-wake"]);
  await team.settled();
  expect(named(heard())).toEqual(["task.pending 1", "task.pending 1", "task.pending 2"]);
  expect(heard()[1].id).toBe(heard()[0].id);
});

test("hooks that set each other off stop at the hourly cap", async ({ box, team }) => {
  const again =
    'require("node:child_process").spawnSync("agentbridge", "send --to pi --subject More --no-wake".split(" "))';
  const { hook, heard } = hookOn(box, ["task.pending"], again);
  for (let used = 0; used < 997; used++)
    box.write(join(box.config, "..", "event-hook-runs", `${Date.now()}-${used}`), "");
  team.configure({ eventHooks: [hook] });
  await team.send("gemini", ["--as", "claude", "--no-wake"], { env: { AGENTBRIDGE_AGENT: "claude" } });
  await team.settled();
  expect(heard().map(({ by }) => by)).toEqual(["claude", "human", "human"]);
  expect((await box.run("doctor")).stdout).toContain("1000 times in an hour");
});

test.for([
  [
    '{ "on": ["task.done"], "command": "x" }',
    'eventHooks[0].on must be a list in [ ], each item one of "task.pending"',
  ],
  ['{ "on": ["task.failed"] }', 'eventHooks[0] needs "command"'],
  ['{ "on": ["task.failed"], "command": "notify-send Done" }', "with its arguments in args"],
])("the hook %s is refused with its line", async ([hook, words], { box }) => {
  box.write(box.config, `{ "eventHooks": [\n${hook}\n] }`);
  const { code, stderr } = await box.run("status");
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).toContain("line 2");
});

test("a change from a sandbox is still passed on after a long weekend", async ({ box, team }) => {
  const { hook, heard } = hookOn(box, ["task.pending"]);
  team.configure({ eventHooks: [hook] });
  await box.json("send --subject Thursday");
  await team.settled();
  await box.json("send --subject Friday", { env: { ...inCodex("t1"), CODEX_SANDBOX_NETWORK_DISABLED: "1" } });
  await box.json("send --subject Monday", { env: ago(-3 * DAY) });
  await team.settled();
  expect(heard().map(({ task }) => task.subject)).toEqual(["Thursday", "Friday", "Monday"]);
});
