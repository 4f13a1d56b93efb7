import { expect } from "vitest";
import { connectMcp } from "../support/mcp.js";
import { seeded } from "../support/random.js";
import { startServer } from "../support/server.js";
import { FINISH, test } from "../support/team.js";
import { withGit } from "../workflows/support.js";

const USAGE_LIMIT = { say: "You've hit your usage limit." };
const briefOf = (task) => task.thread.findLast(({ kind }) => kind === "handoff").body;

test("the brief has the thread, checkpoints, decisions and the diff, and reaches the next agent", async ({
  box,
  team,
}) => {
  withGit(box);
  team.agent("heir", [FINISH]);
  await team.send("gemini", ["--body", "Totals are off by a cent", "--no-wake"]);
  box.write("shop/mine.txt", "From before\n");
  await box.pastTick();
  await box.json("claim 1 --as gemini");
  await box.json("question 1 --as gemini --body Round-up?");
  await box.json("answer 1 --body Half-even --no-wake");
  await box.json("checkpoint --as gemini --summary Found-it --next Write-tests");
  await box.json("checkpoint --as pi --summary Unrelated");
  await box.json("memory decision Integers --why Exact");
  box.write("shop/total.ts", "one\ntwo\n");

  const { brief } = await box.json("handoff 1 --to heir --dry-run");
  expect(await team.task()).toMatchObject({ to: "gemini" });
  for (const words of ["Totals are off", "Round-up?", "Half-even", "Found-it", "Write-tests", "Integers", "Exact"])
    expect(brief).toContain(words);
  expect(brief).toContain('"total.ts" +2 -0');
  expect(brief).not.toMatch(/Unrelated|mine.txt/);

  await box.json("handoff 1 --to heir --as gemini --body Mind-the-tax");
  await team.settled();
  expect(await team.task()).toMatchObject({ to: "heir", status: "completed" });
  expect(team.launches[0].stdin).toMatch(/Mind-the-tax.*Half-even.*total\.ts/s);
});

test("a brief stays under 8,000 characters, and keeps the last word and what binds", async ({ box, team }) => {
  const random = seeded(8);
  const noise = () =>
    Array.from({ length: 3000 }, () => random.pick(["a", '"', "\n", "\u0001", "界", "😀", " "])).join("");
  await team.send("gemini", ["--body", noise(), "--no-wake"]);
  await box.json("question 1 --as gemini --body Which?");
  await box.json("answer 1 --body Postgres --no-wake");
  await box.json(["checkpoint", "--as", "gemini", "--summary", noise(), "--next", noise(), "--blocker", noise()]);
  const comment = (body) => ({ type: "task.changed", task: "1", action: "comment", status: "pending", body });
  team.writeByHand([...Array.from({ length: 500 }, () => comment(noise())), comment("The-last-word")]);

  for (const to of ["pi", "kilo", "gemini"]) {
    const { brief } = await box.json(["handoff", "1", "--to", to, "--no-wake", "--body", '"'.repeat(1990)]);
    expect(brief.length).toBeLessThan(8000);
    expect(brief).toMatch(/The thread \(\d+ left out\)/);
    if (to === "pi") expect(brief).toMatch(/Postgres.*The-last-word/s);
  }
});

test("a hand-off that cannot be made is refused, and changes nothing", async ({ box, team }) => {
  await team.send("gemini", ["--as", "claude", "--no-wake"]);
  await team.send("gemini", ["--no-wake"]);
  await box.json("cancel 2 --no-wake");
  for (const [command, code, words] of [
    ["1", 2, "needs a task's or a run's id, and an agent"],
    ["1 --to codx", 3, "Did you mean codex?"],
    ["9 --to codex", 3, "9"],
    ["1 --to gemini", 4, "with gemini already"],
    ["2 --to codex", 4, "is canceled"],
    ["1 --to codex --as pi", 5, "only by its sender"],
    [`1 --to codex --body ${"x".repeat(2001)}`, 2, "2,000 characters"],
  ]) {
    expect(await box.run(`handoff ${command}`), command).toMatchObject({
      code,
      stderr: expect.stringContaining(words),
    });
  }
  expect(team.events.filter(({ action }) => action === "handoff")).toEqual([]);
});

test("handing off a woken run stops it first, and it works over MCP and REST", async ({ box, team }) => {
  team.agent("worker", [["claim", { gate: "never" }]]);
  await team.send("worker");
  await team.reached("never");
  const [{ run }] = team.launches;
  expect(await box.json(`handoff ${run} --to gemini --no-wake`)).toMatchObject({ id: "1", to: "gemini" });
  await team.settled();
  expect(await box.json(`runs show ${run}`)).toMatchObject({ status: "canceled" });
  expect(team.launches).toHaveLength(1);

  const { client, call } = await connectMcp(box, { args: ["--as", "gemini"] });
  const { text } = await call("bridge_update", { action: "handoff", task_id: "1", to: "pi", no_wake: true });
  await client.close();
  expect(text).toContain("Handed task 1 to pi");
  const server = await startServer(box);
  const moved = await server.json("POST /api/tasks/1/handoff", { to: "kilo", wake: false });
  expect(moved).toMatchObject({ to: "kilo", status: "pending", brief: expect.stringContaining("from pi to kilo") });
});

test("a conversation goes on with another agent, which is told what was said", async ({ box, team }) => {
  team.program("first", 'console.log("The cart rounds twice")');
  team.program("broken", 'console.log("Half-way"); process.exit(1)');
  team.program("echo", "console.log(prompt)");
  const answerOf = async (args) => {
    const { runId } = await box.json(["handoff", ...args, "--to", "echo"]);
    return (await box.json(`runs wait ${runId}`)).text;
  };
  const { runId } = await team.ask(["first", "Why is it off?"]);
  expect(await answerOf([runId, "--body", "Now mend it"])).toMatch(/Why is it off.*rounds twice.*Now mend it$/s);
  const failed = await team.ask(["broken", "List the routes"]);
  expect(await answerOf([failed.runId])).toMatch(/did not finish \(AGENT_FAILED\).*Half-way.*List the routes$/s);
});

test("a rate-limited agent's task moves to its fallback by itself, as does the next, and the sender is told", async ({
  box,
  team,
}) => {
  team.agent("worker", [["claim", "checkpoint --summary Half-done", USAGE_LIMIT]], { fallback: ["cursor", "Heir"] });
  team.agent("heir", [[{ gate: "start" }, ...FINISH]]);
  await team.send("worker", ["--as", "gemini"]);
  await team.reached("start");
  expect((await box.run("inbox --as gemini")).stdout).toMatch(/agentbridge handed it to heir.*rate limit/);
  team.open("start");
  await team.settled();
  const task = await team.task();
  expect(task).toMatchObject({ to: "heir", status: "completed" });
  expect(briefOf(task)).toMatch(/worker has hit its rate limit.*Half-done/s);

  const { id } = await team.send("worker");
  await team.settled();
  expect(await team.task(id)).toMatchObject({ to: "heir", status: "completed" });
  expect(team.launches.map(({ name }) => name)).toEqual(["worker", "heir", "heir"]);
});

test("a long answer, an attachment and a system prompt all reach a command that takes over", async ({ box, team }) => {
  const plan = `${"A step. ".repeat(500)}The end.`;
  team.host("claude", [[{ say: JSON.stringify({ type: "result", subtype: "success", result: plan }) }]]);
  team.program("echo", "console.log(prompt)");
  const flags = ["--attach", box.write("spec.txt", "It must round"), "--system-prompt", "Speak French"];
  const { runId } = await box.json(["ask", "claude", "Plan it", ...flags]);
  const next = await box.json(`handoff ${runId} --to echo --body Go`);
  const { text } = await box.json(`runs wait ${next.runId}`);
  for (const words of [plan, "It must round", "Speak French"]) expect(text).toContain(words);
});

test("a fallback that hits its own limit passes the task on down the list, and doctor finds a stray name", async ({
  box,
  team,
}) => {
  team.agent("first", [["claim", USAGE_LIMIT]], { fallback: ["second", "thrid", "third"] });
  team.agent("second", [["claim", USAGE_LIMIT]]);
  team.agent("third", [FINISH]);
  await team.send("first");
  await team.settled();
  expect(await team.task()).toMatchObject({ to: "third", status: "completed" });
  expect((await box.run("doctor")).stdout).toContain("names thrid, which nothing can launch. Did you mean third?");
});

test("where every agent is at its limit, the task waits and is not lost", async ({ team }) => {
  team.agent("ping", [["claim", USAGE_LIMIT]], { fallback: ["pong"] });
  team.agent("pong", [["claim", USAGE_LIMIT]], { fallback: ["ping"] });
  await team.send("ping");
  await team.settled();
  const task = await team.task();
  expect(task).toMatchObject({ to: "pong", status: "pending" });
  expect(task.delivery.waiting.map(({ reason }) => reason).join()).toContain("wake.cooldownMinutes");
  expect(team.launches).toHaveLength(2);
});
