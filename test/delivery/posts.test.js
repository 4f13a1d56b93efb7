import { expect } from "vitest";
import { openWindow } from "../support/claude-window.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

test.for(["urgent", "blocker"])("%s guidance wakes an idle session", async (priority, { box, team }) => {
  const window = await openWindow(box, "s1");
  await box.json(`guide --to all --priority ${priority} --directive Stop`);
  expect(await window.wakes()).toContain('"Stop"');
  await box.json("guidance ack", window);
  await team.settled();
  expect((await box.json("show 1")).attempts.map(({ channel }) => channel)).toEqual(["wake", "hook", "command"]);
});

test("normal guidance, a message, and anything with --no-wake wait for the next prompt", async ({ box, team }) => {
  const window = await openWindow(box, "s1");
  expect((await box.run("guide --to claude --directive Later")).stdout).toContain("at its next prompt");
  await box.json("guide --to claude --priority urgent --directive Quietly --no-wake");
  await box.json("message --to claude --body Hello");
  await team.settled();
  expect(window.rung()).toBe("");
  expect((await box.hook("claude", "UserPromptSubmit", "s1")).text).toMatch(/Quietly.*\n.*Later.*\n.*Hello/);
});

test("a checkpoint with a blocker wakes an idle advisor", async ({ box, team }) => {
  const advisor = await openWindow(box, "s1");
  await box.json("guide --to codex --directive Go", advisor);
  await box.json("checkpoint --as codex --summary Stuck --blocker NoKey");
  expect(await advisor.wakes()).toContain("NoKey");
  await box.json("checkpoints", advisor);
  await team.settled();
});

test("a blocker that can reach nobody launches nothing, and the person is told once", async ({ box, team }) => {
  team.desktop();
  team.agent("worker", [FINISH]);
  await box.json("guide --as claude-desktop --to worker --priority blocker --directive Stop");
  await until(() => team.notifications.length === 1);
  await box.json("checkpoint --as codex --summary Stuck --blocker NoKey");
  await until(() => team.notifications.length === 2);
  await box.json("log --what Later");
  await team.settled();
  expect(JSON.stringify(team.notifications).match(/Stop|NoKey/g)).toEqual(["Stop", "NoKey"]);
  expect(team.launches).toEqual([]);
});

test("a run has the memory and its guidance in its prompt", async ({ box, team }) => {
  team.agent("worker", [["claim", "done", "guidance ack", "done"]]);
  await box.json("memory add Tabs");
  await box.json("guide --to worker --priority blocker --directive Careful --no-wake");
  await team.send("worker");
  await until(() => team.commands.length === 4);
  await team.settled();
  expect(team.launches).toMatchObject([{ stdin: expect.stringMatching(/Fix the cart.*"Careful".*"Tabs"/s) }]);
  expect(team.commands.map(({ code }) => code)).toEqual([0, 4, 0, 0]);
});
