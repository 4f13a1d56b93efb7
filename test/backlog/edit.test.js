import { join } from "node:path";
import { expect } from "vitest";
import { does, given, sends, stores } from "../rules/given.js";
import { inCodex, test } from "../support/fixtures.js";
import { FINISH, test as teamTest } from "../support/team.js";

const send = (box, flags = "") => box.json(`send --to codex --subject Crat --no-wake${flags}`);
const news = async (box, name) => (await box.json(`inbox --as ${name}`)).tasks.map(({ reason }) => reason);

test("an edit changes the task, keeps what it was, and tells only an assignee that has seen it", async ({ box }) => {
  const [old, secret] = [`Former ${"x".repeat(600)}`, "hunter2-hunter2-hunter2"];
  await send(box, ` --body ${old.replace(" ", "-")} --files a.ts`);
  const edited = await box.json(`edit 1 --subject Cart --body Newer-${secret} --priority urgent --files b.ts`);
  expect(edited).toMatchObject({ subject: "Cart", body: `Newer-${secret}`, priority: "urgent", files: ["b.ts"] });
  expect(edited.thread).toMatchObject([
    { kind: "former_body", body: old.replace(" ", "-") },
    { kind: "comment", by: "human", body: expect.stringContaining("New subject: Cart\nFormer subject: Crat") },
  ]);
  expect(edited.delivery.waiting.map(({ kind }) => kind)).toEqual(["task"]);
  expect((await box.run("edit 1 --subject Cart")).stdout).toContain("Nothing was changed");

  const env = inCodex("x1");
  await box.hook("codex", "SessionStart", "x1");
  expect((await box.run("claim 1", { env })).stdout).not.toContain("Former-x");
  expect((await box.run("edit 1 --body Newest --unset files")).stdout).toContain("codex has seen it, and is told");
  expect((await box.hook("codex", "PostToolUse", "x1")).text).toContain("New body: Newest");

  for (const word of ["Crat", "Former-x", "Newest"]) expect((await box.json(`search ${word}`)).hits).toHaveLength(1);
  await box.json("redact --text-file -", { input: secret });
  const { stdout: exported } = await box.run("export -");
  expect(exported + box.read("activity.jsonl")).not.toContain(secret);
  const other = { AGENTBRIDGE_HOME: join(box.root, "other") };
  await box.json("import -", { env: other, input: exported });
  const [here, there] = [await box.json("show 1"), await box.json("show 1", { env: other })];
  expect(there).toMatchObject({ body: "Newest", files: [], thread: here.thread });
});

test("only the sender or the person edits, and never above what they could send", async ({ box }) => {
  box.configure({ ceiling: "full" });
  await send(box, " --as claude --permissions full");
  const refusal = async (line, env) => JSON.parse((await box.run(`--json ${line}`, { env })).stdout).error;
  expect(await refusal("edit 1 --body Mine --as codex")).toMatchObject({ code: "NOT_ALLOWED" });
  box.configure({ ceiling: "edit" });
  expect((await refusal("edit 1 --body More --as claude")).message).toContain("no more than edit");
  await send(box, " --as claude");
  const run = {
    AGENTBRIDGE_AGENT: "claude",
    AGENTBRIDGE_SESSION: "run-9",
    AGENTBRIDGE_RUN_HOST: "claude",
    AGENTBRIDGE_PERMISSIONS: "read-only",
  };
  expect((await refusal("edit 2 --body More", run)).message).toContain("no more than read-only");
  await box.json("edit 1 --body Less");
  expect(await news(box, "claude")).toEqual(["comment"]);

  expect((await refusal("edit 2")).message).toContain("nothing to change");
  expect((await refusal("edit 2 --unset colour")).next).toContain("max-cost");
  expect((await refusal("edit 2 --max-cost 0")).message).toContain("above 0");
  await box.json("claim 2 --as codex");
  await box.json("done 2 --as codex --no-wake");
  expect(await refusal("edit 2 --body Late")).toMatchObject({ code: "CONFLICT" });
});

test("a run that edits a task passes its depth and its chain on, as it would by sending one", () => {
  const run = {
    id: "run-5",
    agent: "claude",
    project: "shop",
    workTree: "/shop",
    permissions: "edit",
    chain: "run-2",
    depth: 3,
    items: [],
  };
  const scenario = given(
    sends("claude", "codex", { wake: true }),
    stores("agentbridge", { type: "run.started", run }),
    stores("claude@run-5", { type: "task.edited", task: "1", body: "Other work" }),
  );
  expect(scenario.task()).toMatchObject({ depth: 3, notices: [{ chain: "run-2" }] });
  expect(scenario.when(does("codex", "claim")).task().body).toBe("Other work");
});

teamTest("run options are merged and checked as for `send`, also on a task that has failed", async ({ box, team }) => {
  team.host("claude", [FINISH]);
  team.agent("worker", [FINISH]);
  await team.send("claude", ["--no-wake", "--model", "sonnet", "--max-cost", "1", "--max-time", "60"]);
  await box.json("fail 1 --as claude --body Dear");
  await box.json("show 1");
  await box.json("clean --all");
  expect((await box.json("edit 1 --max-cost 5 --unset max-time")).options).toEqual({ model: "sonnet", maxCost: 5 });
  expect((await box.json("edit 1 --unset model,maxCost")).options).toEqual({});
  await team.send("worker", ["--no-wake"]);
  expect((await box.run("edit 2 --effort high")).stderr).toBe(
    (await box.run("send --to worker --subject S --effort high")).stderr,
  );
  expect((await team.task("2")).options).toEqual({});
});

test("several tasks are canceled together or not at all", async ({ box }) => {
  for (const flags of ["", " --after 1", " --after 2", ""]) await send(box, flags);
  await box.json("cancel 4");
  const journal = box.read("activity.jsonl");
  for (const [ids, cause] of [
    ["1 4", "Task 4 is canceled"],
    ["1,9", "no task 9"],
    ["1 why", "not a task id"],
  ])
    expect((await box.run(`cancel ${ids}`)).stderr).toContain(cause);
  expect(box.read("activity.jsonl")).toBe(journal);
  expect((await box.run("cancel 1,2 1 --body Moot")).stdout).toBe(
    "Canceled tasks 1, 2.\nThat holds back task 3.\nNext: agentbridge why 3\n",
  );
  expect((await box.json("inbox")).tasks.map(({ id, reason }) => `${id} ${reason}`)).toEqual(["3 stuck"]);
});
