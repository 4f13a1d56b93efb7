import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT, until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

/** The script in the docs, with a server of this test in the place of the push service. */
async function phone(box, team, onTestFinished) {
  const pushes = [];
  const server = createServer(async (request, response) => {
    pushes.push(Buffer.concat(await request.toArray()).toString());
    response.end();
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const [, script] = /```js\n(.*?)```/s.exec(readFileSync(join(CHECKOUT, "docs", "event-hooks.md"), "utf8"));
  const local = script.replace("https://ntfy.sh", `http://127.0.0.1:${server.address().port}`);
  expect(local).not.toContain("https:");
  box.write(join(box.config, "..", "push.mjs"), local);
  team.configure({ eventHooks: [{ on: ["needs_you"], command: "node", args: ["push.mjs"] }] });
  return pushes;
}

test("the push in the docs comes once for each cause that needs the person, and for none from before it", async ({
  box,
  team,
  onTestFinished,
}) => {
  const plan = [
    { subject: "Old" },
    { name: "a", subject: "Cart" },
    ...["B", "C"].map((subject) => ({ subject, after: ["a"] })),
  ];
  await box.json("plan - --to gemini --no-wake", { input: JSON.stringify(plan) });
  await box.json("question 1 --as gemini --body Earlier?");
  const pushes = await phone(box, team, onTestFinished);
  const after = async (...lines) => {
    for (const line of lines) await box.json(line);
    await team.settled();
    return pushes.splice(0);
  };

  const asked = (number) =>
    `Needs you in shop: 2 "Cart", question: "Which?" Run: agentbridge answer 2 '…' --question ${number}`;
  expect(await after("question 2 --as gemini --body Which?")).toEqual([asked(1)]);
  expect(await after("comment 2 --body Thinking")).toEqual([]);
  expect(await after("answer 2 --body This --no-wake", "question 2 --as gemini --body Which?")).toEqual([asked(2)]);
  expect(await after("answer 2 --body That --no-wake", "fail 2 --as gemini --body Impossible")).toEqual([
    expect.stringContaining('3 "B", stalled: "It waits for task 2, which failed." (and 1 more task like it)'),
    expect.stringContaining('2 "Cart", failure: "Impossible"'),
  ]);
  expect(await after("cancel 3")).toEqual([]);
});

test("a hook is called while the `ask` that has set it off is still at work", async ({ box, team }) => {
  const heard = JSON.stringify(join(box.root, "heard"));
  team.program(
    "patient",
    `setInterval(() => require("node:fs").existsSync(${heard}) && process.exit(void console.log("Heard")), 25)`,
  );
  const args = ["-e", `require("node:fs").writeFileSync(${heard}, "")`];
  team.configure({ eventHooks: [{ on: ["run.running"], command: "node", args }] });
  expect(await team.ask(["patient", "Wait", "--timeout", "90"])).toMatchObject({ ok: true });
});

test("a run's request for a permission is pushed while the run waits", async ({ box, team, onTestFinished }) => {
  const ask = { toolCallId: "c1", kind: "execute", title: "Run", rawInput: { command: "npm publish" } };
  const script = {
    initialize: [{ result: { protocolVersion: 1, agentCapabilities: {} } }],
    "session/new": [{ result: { sessionId: "s1" } }],
    "session/prompt": [{ ask }, { result: { stopReason: "end_turn" } }],
  };
  team.settings.agents.bot = {
    ...{ command: "node", args: [join(CHECKOUT, "test", "launchers", "fake-acp.cjs")], protocol: "acp" },
    ...{ permissions: ["edit"], env: { SCRIPT: box.write("script.json", JSON.stringify(script)) } },
  };
  const pushes = await phone(box, team, onTestFinished);
  await box.json("dispatch bot Release --permissions edit");
  await until(() => pushes.length > 0);
  await box.run("show 1");
  await box.json("allow 1");
  await team.settled();
  expect(pushes.filter((push) => push.includes("permission:"))).toEqual([expect.stringContaining("npm publish")]);
});

test("one limit is one push, however many tasks come to wait for it", async ({ box, team, onTestFinished }) => {
  team.agent("worker", [FINISH]);
  team.configure({ wake: { launchesPerHour: 0 } });
  const pushes = await phone(box, team, onTestFinished);
  for (const _ of [1, 2]) {
    await team.send("worker");
    await team.settled();
  }
  expect(pushes).toEqual([expect.stringContaining("launches an hour")]);
});
