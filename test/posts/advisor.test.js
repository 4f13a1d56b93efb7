import { expect } from "vitest";
import { ago, DAY, inClaude, test } from "../support/fixtures.js";
import { takeTurn, throughGate } from "../support/gate.js";
import { connectMcp } from "../support/mcp.js";

const ASKED = "An advisor is reading";
const WITHDRAWN = "write no more checkpoints";

test("a session is asked for checkpoints once, with news, and told when the advisor has gone", async ({ box }) => {
  const heard = async (event = "PostToolUse", fields) => (await box.hook("claude", event, "s1", { fields })).text;
  const withNews = async () => {
    await box.json("message --as gemini --to claude --body Hello");
    return heard();
  };
  await takeTurn(box, "claude", "s1");
  await box.json("guide --as advisor --to codex --directive Hurry");
  expect(await throughGate(box, "claude", "PostToolUse", "s1")).toMatchObject({ startedNode: false, stdout: "" });
  expect(await withNews()).toContain(ASKED);
  expect(await withNews()).not.toContain("advisor");
  expect(await heard("SessionStart", { source: "compact" })).toContain(ASKED);

  await box.json("reset --as advisor");
  expect(await withNews()).toContain(WITHDRAWN);
  expect(await withNews()).not.toContain("advisor");
});

test("an advisor counts for two hours after it last looked, and a checkpoint's reply says when none does", async ({
  box,
}) => {
  const report = async () => (await box.run("checkpoint --summary Done", { env: inClaude("s2") })).stdout;
  await box.json("guide --as advisor --to codex --directive Hurry", { env: ago(DAY / 8) });
  expect((await box.hook("claude", "SessionStart", "s1")).text).toBe("");
  await box.json("checkpoints --as advisor");
  expect((await box.hook("claude", "SessionStart", "s2")).text).toContain(ASKED);
  expect(await report()).not.toContain(WITHDRAWN);

  await box.json("reset --as advisor");
  expect(await report()).toContain(WITHDRAWN);
  await box.json("message --as gemini --to claude --body Hello");
  expect((await box.hook("claude", "PostToolUse", "s2")).text).toMatch(/^agentbridge has 1 item/);
});

test("a client without hooks is asked in one reply", async ({ box }) => {
  const { client, call } = await connectMcp(box, { name: "Zed", args: ["--toolsets", "board,coder"] });
  expect((await call("bridge_inbox")).text).not.toContain(ASKED);
  await box.json("guide --as advisor --to codex --directive Hurry");
  expect((await call("bridge_inbox")).text).toMatch(/^An advisor is reading.*`write_checkpoint {"summary":"…"}`/);
  expect((await call("bridge_inbox")).text).not.toContain(ASKED);
  await client.close();
});
