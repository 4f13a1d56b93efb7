import { join } from "node:path";
import { expect } from "vitest";
import { ago, DAY, MINUTE } from "../../support/fixtures.js";
import { until } from "../../support/scratch.js";
import { attemptsOf, FINISH } from "../../support/team.js";
import { taskIn } from "../fixtures.js";
import { Rig } from "../rig.js";
import { test } from "./fixtures.js";

const isCompleted = ({ status }) => status === "completed";

test("a task sent in one home is finished by a real Codex, woken in another home's own checkout", async ({
  network,
}) => {
  const laptop = network.machine();
  const builder = network.machine({ origin: "https://me:secret@Example.com/acme/shop", folder: "shop" });
  const rig = new Rig(builder);
  await rig.install();
  await network.join((await network.nats()).url, laptop, builder);
  const { stdout } = await laptop.run(["send", "--to", "codex", "--subject", "Add a retry"]);
  expect(stdout).toContain(`It is left to ${builder.name}`);

  const codex = await rig.woken("codex");
  const task_id = taskIn(codex.heard);
  expect(await codex.shell(`agentbridge claim ${task_id}`)).toContain("use the agentbridge MCP tools");
  expect(await codex.mcp("bridge_claim", { task_id })).toContain("Claimed task");
  expect(await codex.shell("echo 3 > retry.txt; echo $PWD")).toContain(builder.project);
  await codex.mcp("bridge_done", { task_id, result: "It retries three times" });
  await codex.end();
  expect(await laptop.json(`wait ${task_id}`)).toMatchObject({ status: "completed", result: "It retries three times" });
  expect(await laptop.json(`runs show ${codex.run}`)).toMatchObject({ machine: builder.name });
  expect(JSON.stringify(laptop.history)).not.toContain("secret");
  await rig.close();
});

test("only a machine with the agent, the project and the leave wakes, and begun work goes on there", async ({
  network,
}) => {
  const sender = network.machine();
  const stranger = network.machine({ origin: "git@example.com:acme/other.git" });
  const strict = network.machine({ folder: "store" });
  const able = network.machine({ folder: "checkout" });
  const scripts = [
    ["claim", "question --body Which?"],
    ["claim 1", "done --result finished"],
  ];
  for (const { team } of [stranger, strict, able]) team.agent("worker", scripts);
  strict.team.configure({ ceiling: "read-only" });
  await network.join((await network.nats()).url, sender, stranger, strict, able);

  await sender.json("send --to worker --subject Cart");
  await sender.sees("1", ({ status }) => status === "input_required");
  strict.team.configure({ ceiling: "edit" });
  // Now it alone follows the team, and could launch it.
  able.follower.kill();
  await until(() => able.team.processes.length === 0);
  const { stdout } = await sender.run("answer 1 --body Blue");
  expect(stdout).toContain(`It is left to ${able.name},`);
  await strict.sees("1", ({ status }) => status === "working");
  await sender.run("why 1", { env: ago(-11 * MINUTE) });
  await sender.sees("1", ({ delivery }) => delivery.waiting.some(({ reason }) => reason?.includes("ten minutes")));
  await able.follow();
  await sender.sees("1", isCompleted);
  expect([stranger, strict].flatMap(({ team }) => team.launches)).toEqual([]);
  expect(able.team.launches.map(({ cwd }) => cwd)).toEqual([able.project, able.project]);
});

test("a task that no machine can take is reported once, and woken when one joins", async ({ network }) => {
  const { url } = await network.nats();
  const [sender, bystander, late] = [network.machine(), network.machine(), network.machine()];
  await network.join(url, sender, bystander);
  await sender.json("agents add worker");
  await sender.json("send --to worker --subject Cart");
  await bystander.sees("1", ({ delivery }) => delivery.status === "unavailable");
  late.team.agent("worker", [FINISH]);
  await network.join(url, late);
  const task = await sender.sees("1", isCompleted);
  expect(attemptsOf(task).filter((attempt) => attempt === "launch failed")).toHaveLength(1);

  const reachAfter = async (ms) =>
    (await sender.json("agents", { env: ago(-ms) })).agents.find(({ name }) => name === "worker").reach;
  expect([await reachAfter(0), await reachAfter(4 * DAY)]).toEqual([["launch"], []]);
});

test.for([-7, 7])(
  "with a clock %i minutes ahead, a run that is cut off is not taken for lost, and its end is not",
  async (minutes, { network }) => {
    const nats = await network.nats();
    const line = await network.lineTo(nats);
    const [watcher, worker] = [network.machine(), network.machine()];
    Object.assign(watcher.env, ago(-minutes * MINUTE));
    worker.team.agent("helper", [[{ gate: "half" }, { say: "The answer" }]], { permissions: ["read-only"] });
    await network.join(nats.url, watcher);
    await network.join(line.url, worker);
    const { runId } = await worker.json("dispatch helper Think");
    await worker.team.reached("half");
    await watcher.sees("1", ({ status }) => status === "working");

    line.cut();
    worker.team.open("half");
    await watcher.run("why 1", { env: ago(-(minutes + 10) * MINUTE) });
    await until(() => watcher.team.processes.length === 1);
    expect(await watcher.json(`runs show ${runId}`)).toMatchObject({ status: "running" });
    line.mend();
    expect(await watcher.json(`runs wait ${runId}`)).toMatchObject({ status: "completed", text: "The answer" });
  },
);

test("a session that is open on one machine gets its turn before another machine launches", async ({ network }) => {
  const [laptop, builder] = [network.machine(), network.machine()];
  builder.team.host("claude", [FINISH]);
  // The laptop's commits look minutes old to the builder.
  Object.assign(laptop.env, ago(5 * MINUTE));
  await network.join((await network.nats()).url, laptop, builder);
  await laptop.hook("claude", "UserPromptSubmit", "window");
  await laptop.json("send --to claude --subject Cart");
  await builder.sees("1");
  expect((await builder.json("why 1")).reason).toContain("claude has an open session");
  expect((await laptop.hook("claude", "PostToolUse", "window")).text).toContain("Cart");
  expect(builder.team.launches).toEqual([]);

  await laptop.hook("claude", "SessionEnd", "window");
  await laptop.sees("1", isCompleted);
  expect(builder.team.launches).toHaveLength(1);
});

test("a checkout with no remote, or a fork's, joins a project by name", async ({ network }) => {
  const [first, fork] = [network.machine(), network.machine({ origin: "git@example.com:me/shop.git", folder: "mine" })];
  const { url } = await network.nats();
  await first.connect(url);
  await first.json("send --to pi --subject Cart --no-wake");
  await fork.connect(url);
  expect(await fork.json("project show shop")).toMatchObject({ root: `${first.name}:${first.project}` });
  expect((await fork.run("claim 1 --as pi")).stderr).toContain("belongs to the project shop");
  await fork.json("project init shop");
  await fork.json("claim 1 --as pi");
  expect((await fork.json("project list")).projects).toMatchObject([{ name: "shop", root: join(fork.root, "mine") }]);
});

test("a task's run options reach the machine that launches it, also once it is reopened", async ({ network }) => {
  const sender = network.machine();
  const able = network.machine({ folder: "checkout" });
  able.team.agent("worker", [["claim", "fail --body No"], FINISH], { modelArgs: ["--model", "{{model}}"] });
  await network.join((await network.nats()).url, sender, able);
  await sender.json("send --to worker --subject Cart --model big");
  await sender.sees("1", ({ status }) => status === "failed");
  await sender.json("reopen 1");
  expect(await sender.sees("1", isCompleted)).toMatchObject({ options: { model: "big" } });
  expect(able.team.launches.map(({ args }) => args.join(" "))).toEqual(["--model big", "--model big"]);
});
