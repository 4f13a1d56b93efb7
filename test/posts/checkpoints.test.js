import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, DAY, HOUR, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

test("a checkpoint keeps all its fields, and returns the guidance that waits", async ({ box }) => {
  await box.json("send --to codex --subject S --no-wake");
  await box.json("guide --as advisor --to codex --directive Hurry");
  const fields = "--summary Did --findings Saw --next Then --tags #Test,plan --answer Yes --task 1";
  expect(await box.json(`checkpoint --as codex ${fields}`)).toMatchObject({
    ...{ from: "codex", summary: "Did", findings: "Saw", next: "Then", blocker: null },
    ...{ tags: ["test", "plan"], answers: ["Yes"], task: "1" },
    guidance: [{ id: "2", directive: "Hurry" }],
  });
  expect((await box.json("inbox --as advisor")).checkpoints).toMatchObject([{ answers: ["Yes"] }]);
  await box.json("guidance ack --as codex");
  expect((await box.run("checkpoint --as codex --summary More")).stdout).toContain("No guidance waits.");
});

test("checkpoints are filtered by count, time, tag, agent and task, archive included", async ({ box }) => {
  await box.json("checkpoint --as codex --summary A --tags test", { env: ago(9 * DAY) });
  await box.json("checkpoint --as claude --summary B --tags test plan", { env: ago(3 * HOUR) });
  const { id } = await box.json("send --subject S");
  await box.json(`checkpoint --as codex --summary C --task ${id}`);
  const found = async (flags) => (await box.json(`checkpoints ${flags}`)).checkpoints.map(({ summary }) => summary);
  expect(await found("--limit 2")).toEqual(["B", "C"]);
  expect(await found("--since 1h")).toEqual(["C"]);
  expect(await found("--tags TEST")).toEqual(["A", "B"]);
  expect(await found("--tags test,plan")).toEqual(["B"]);
  expect(await found("--agent Codex")).toEqual(["A", "C"]);
  expect(await found(`--task ${id}`)).toEqual(["C"]);
});

test("a blocker reaches the advisor, or else the person; a plain checkpoint tells nobody", async ({ box }) => {
  const waiting = async (name) => (await box.json(`inbox --as ${name}`)).checkpoints.map(({ blocker }) => blocker);
  await box.json("checkpoint --as codex --summary S --blocker NoKey");
  expect(await waiting("human")).toEqual(["NoKey"]);

  await box.hook("claude", "UserPromptSubmit", "s1");
  await box.json("guide --as claude --to codex --directive Go");
  await box.json("checkpoint --as codex --summary Plain --blocker None.");
  expect((await box.hook("claude", "PostToolUse", "s1")).stdout).toBe("");
  await box.json("checkpoint --as codex --summary S --blocker NoDisk");
  expect((await box.hook("claude", "PostToolUse", "s1")).text).toMatch(/\(blocker\) from codex: "NoDisk"/);
  expect(await waiting("human")).toEqual([]);
  expect((await box.json("overview")).blockers).toMatchObject([{ from: "codex", blocker: "NoDisk" }]);
});

test("hundreds of checkpoints leave the board small, and all come back from the journal alone", async ({ box }) => {
  const { client, call } = await connectMcp(box, { args: ["--toolsets", "coder", "--as", "codex"] });
  const summaries = Array.from({ length: 300 }, (_, index) => `Step ${index} ${"é".repeat(index * 3)}`);
  for (const summary of summaries) await call("write_checkpoint", { summary });
  await client.close();
  const all = await box.json("checkpoints");
  expect(all.checkpoints.map(({ summary }) => summary)).toEqual(summaries);
  expect(box.read("board.json").length).toBeLessThan(50_000);

  for (const name of ["board.json", "archive"]) rmSync(join(box.data, name), { recursive: true });
  expect(await box.json("checkpoints")).toEqual(all);
});

test("a later checkpoint does not hide a blocker until that has been read", async ({ box }) => {
  await box.json("checkpoint --as codex --summary Stuck --blocker no-key --answer Yes");
  await box.json("checkpoint --as codex --summary Waiting");
  expect((await box.json("overview")).blockers).toMatchObject([{ blocker: "no-key" }]);
  expect((await box.run("inbox")).stdout).toContain("(1 answer)");
  expect((await box.json("overview")).blockers).toHaveLength(1);
  await box.run("show 1");
  expect((await box.json("overview")).blockers).toEqual([]);
});
