import { expect } from "vitest";
import { connectMcp } from "../support/mcp.js";
import { test } from "./fixtures.js";
import { codex } from "./hosts/codex.js";

test("an advisor reads Claude Code's checkpoint, and steers it alone in the middle of its turn", async ({
  box,
  rig,
}) => {
  await rig.wire("claude");
  await rig.wire("codex");
  codex.waitForServer(box);
  await box.json(["memory", "add", "Prices are in cents"]);
  const advisor = await connectMcp(box, { name: "claude-ai", args: ["--toolsets", "board,advisor"], cwd: box.home });
  const ask = async (tool, args) => (await advisor.call(tool, args)).text;

  const coder = await rig.start("claude", "Fix the cart.");
  const other = await rig.start("codex", "Tidy the docs.");
  for (const turn of [coder, other]) expect(turn.transcript).toContain("Prices are in cents");
  await coder.mcp("write_checkpoint", { summary: "The total is rounded twice", next: "Rewrite the module" });

  const report = await ask("read_checkpoints");
  expect(report).toContain("The total is rounded twice");
  const guidance = { directive: "Do not rewrite it; round once", questions: ["Is tax affected?"] };
  expect(await ask("write_guidance", { ...guidance, target_agent: /from (\S+)/.exec(report)[1] })).toContain(
    "claude is busy, and gets it after its next tool call",
  );

  await coder.shell("agentbridge whoami");
  expect(coder.transcript).toContain(guidance.directive);
  expect(await ask("get_bridge_status")).toContain("claude was told by a hook");

  await other.shell("agentbridge inbox");
  expect(await other.mcp("read_guidance")).toContain("No guidance waits for codex");
  expect(other.transcript).not.toContain(guidance.directive);
  await other.end();

  expect(await coder.mcp("read_guidance")).toContain("Is tax affected?");
  await coder.mcp("ack_guidance");
  await coder.shell('agentbridge checkpoint --summary "Rounded once" --answer "Tax is not"');
  await coder.end();
  expect(await ask("get_bridge_status")).toContain("claude has acknowledged it");
  expect(await ask("bridge_inbox")).toContain("Rounded once");
  expect(rig.events("post.acknowledged")).toMatchObject([{ actor: { name: "claude", session: coder.conversation } }]);
  await advisor.client.close();
});
