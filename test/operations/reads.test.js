import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inCodex, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { startServer } from "../support/server.js";

const team = async (box) => (await box.json("agents")).agents.map(({ name }) => name);

test("a read under a mistyped name registers nothing", async ({ box }) => {
  await box.json("send --subject Anyone --no-wake");
  await box.json("message --to all --body Hello");
  await box.json("checkpoint --summary Started --as claude");
  const journal = box.read("activity.jsonl");
  const { stderr } = await box.run("inbox --as codx");
  expect(await team(box)).not.toContain("codx");
  expect(stderr).toContain("Nobody on the team is named codx yet. Did you mean codex?");

  for (const read of ["status", "show 1", "board", "messages", "checkpoints", "guidance", "wait 1 --for pending"])
    await box.json(`${read} --as codx`, { env: inCodex("x1") });
  const { client, call } = await connectMcp(box, { args: ["--as", "codx"] });
  expect((await call("bridge_inbox")).text).toContain("Anyone");
  await client.close();
  const server = await startServer(box);
  expect((await server.json("GET /api/tasks/1?as=codx")).subject).toBe("Anyone");
  expect(box.read("activity.jsonl")).toBe(journal);
  expect(readdirSync(join(box.data, "sessions")).join()).not.toContain("codx");
});

test("a new name reads a hard constitution without joining, and joins with its first change", async ({ box }) => {
  box.configure({ constitution: { enforcement: "hard" } });
  box.write("shop/CONSTITUTION.md", "# Rules\n\nBe brief.\n");
  await box.json("constitution --as tester");
  expect(await team(box)).not.toContain("tester");
  await box.json("send --subject S --as tester");
  expect(await team(box)).toContain("tester");
});
