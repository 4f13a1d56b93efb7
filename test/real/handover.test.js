import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { taskIn, test } from "./fixtures.js";

const RESULT = "It now retries three times";

test("Claude Code sends a task, Codex is woken and does it, and Claude Code's hook tells the result", async ({
  box,
  rig,
}) => {
  await rig.wire("claude");
  const claude = await rig.start("claude", "Have Codex add a retry.", { isNamed: false });
  await claude.shell('agentbridge send --to codex --subject "Add a retry" --body "Uploads fail now and then"');

  // Codex is not wired: a run gets all that it needs from its launch.
  const codex = await rig.woken("codex");
  await doTask(codex);

  await expectResultFromHook(claude, "codex");
  await claude.end();
  expect(readFileSync(join(box.project, "retry.txt"), "utf8")).toBe("3\n");
  expectSteps(rig, { name: "claude", session: claude.conversation }, { name: "codex", session: codex.run });
});

test("Codex sends a task from its sandbox, its hook has Claude Code woken, and tells the result", async ({
  box,
  rig,
}) => {
  await rig.wire("codex", { mcp: false });
  const codex = await rig.start("codex", "Have Claude add a retry.", { isNamed: false });
  const sent = await codex.shell(
    'agentbridge send --to claude --subject "Add a retry" --body "Uploads fail now and then"',
  );
  // With no MCP server either, only the hook is left to start the courier.
  expect(sent).toContain("cannot start claude from a sandbox");

  const claude = await rig.woken("claude");
  await doTask(claude);

  await expectResultFromHook(codex, "claude");
  await codex.end();
  expect(readFileSync(join(box.project, "retry.txt"), "utf8")).toBe("3\n");
  expectSteps(rig, { name: "codex", session: codex.conversation }, { name: "claude", session: claude.run });
});

test.for(["claude", "codex"])(
  "a result that arrives as %s ends its turn keeps the turn going",
  async (name, { box, rig }) => {
    await rig.wire(name);
    const sender = await rig.start(name, "Have Gemini add a retry.", { isNamed: false });
    const id = taskIn(await sender.shell('agentbridge send --to gemini --subject "Add a retry" --no-wake'));
    await box.json(`--as gemini claim ${id}`);
    await box.json(["--as", "gemini", "done", id, "--result", RESULT]);

    expect(await sender.tryToEnd()).toContain(RESULT);
    await sender.end();
  },
);

async function doTask(worker) {
  expect(worker.heard).toContain("Uploads fail now and then");
  const id = taskIn(worker.heard);
  expect(await worker.shell(`agentbridge claim ${id}`)).toContain(`Claimed task ${id}`);
  await worker.shell("echo 3 > retry.txt");
  expect(await worker.shell(`agentbridge done ${id} --result "${RESULT}"`)).toContain("is completed");
  await worker.end();
}

async function expectResultFromHook(sender, worker) {
  expect(sender.transcript).not.toContain(RESULT);
  // This command never looks at the board, so the result has no other way in.
  await sender.shell("echo still here");
  expect(sender.heard).toContain("agentbridge has 1 item");
  expect(sender.heard).toContain(`${worker} completed it: "${RESULT}"`);
}

function expectSteps(rig, sender, worker) {
  expect(rig.events("task.sent")).toMatchObject([{ actor: sender }]);
  expect(rig.events("task.changed")).toMatchObject([
    { action: "claim", actor: worker },
    { action: "done", actor: worker },
  ]);
  expect(rig.events("run.started")).toHaveLength(1);
}
