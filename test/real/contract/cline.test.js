import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { processesIn } from "../../support/processes.js";
import { test } from "../fixtures.js";
import { cline } from "../hosts/cline.js";
import { expectHandOff } from "./hand-off.js";
import { contract } from "./suite.js";
import { expectWokenToFinish } from "./woken.js";

/** Its sessions go to its daemon, as they do for most users, and every tool is approved. */
function asUsual({ box }) {
  delete box.env.CLINE_SESSION_BACKEND_MODE;
  const preferences = JSON.stringify({ toolAutoApprove: true });
  box.write(join(box.home, ".cline", "data", "settings", "global-settings.json"), preferences);
}

contract({
  agent: "cline",
  retryAfter: 1,
  webTools: /"name":"fetch_web_content"/,
  prepare: asUsual,
  writes: (file) => [cline.shellCall(`echo 6 > ${file}`), cline.writeCall(file)],
});

test("a woken Cline finishes a task with no setup, and leaves no daemon", async ({ box, rig }) => {
  asUsual({ box });
  const turn = await expectWokenToFinish("cline", { box, rig });
  expect(turn.request.headers.authorization).toBe("Bearer dummy");
  await expect.poll(() => processesIn(box.project), { timeout: 30_000 }).toEqual([]);
  expect(existsSync(join(box.home, ".cline", "data", "locks", "hub"))).toBe(false);
});

test("an editing Cline runs only the allowed commands, and keeps the user's plugins", async ({ box, rig }) => {
  asUsual({ box });
  box.configure({ allowedCommands: ["touch allowed"], runs: { approvalMinutes: 0 } });
  await rig.wire("cline");
  const turn = await rig.ask("cline", ["cline", "Go on", "--permissions", "edit"]);
  expect(turn.transcript).toContain("You share a task board");
  // The server that setup has put into the user's settings is off.
  expect(JSON.stringify(turn.request.body.tools)).not.toContain("agentbridge__");
  await turn.shell("touch allowed && touch other");
  await turn.use({ name: "run_commands", input: { commands: ["touch allowed", "touch other"] } });
  await turn.use({ name: "run_commands", input: { command: "touch allowed", args: ["other"] } });
  await turn.use(cline.writeCall(join(box.home, "other")));
  await turn.shell("touch allowed");
  // It knows no price for this model.
  expect((await turn.finish("Done")).usage).toMatchObject({ inputTokens: 60, outputTokens: 60, costUsd: null });
  const files = ["allowed", "other", "../home/other"];
  expect(files.filter((name) => existsSync(join(box.project, name)))).toEqual(["allowed"]);
});

test("Cline cannot read the server's token", async ({ box, rig }) => {
  box.configure({});
  const files = [box.write(join(box.config, "..", "token"), "the-token"), box.write("notes.txt", "the-notes")];
  const turn = await rig.ask("cline", ["cline", "Look"]);
  for (const path of files) await turn.use({ name: "read_files", input: { files: [{ path }] } });
  expect(turn.transcript).toContain("the-notes");
  expect(turn.transcript).not.toContain("the-token");
});

test("Cline does the task of another host", ({ box, rig }) => expectHandOff("claude", "cline", { box, rig }));

test("Cline hands a task to another host", ({ box, rig }) => expectHandOff("cline", "claude", { box, rig }));

test("Cline has no search in a folder that holds the server's token", async ({ box, rig }) => {
  box.write(join(dirname(box.config), "token"), "the-token-itself");
  const turn = await rig.ask("cline", ["cline", "Look around"], { cwd: dirname(dirname(box.config)) });
  const tools = turn.request.body.tools.map((tool) => tool.function.name);
  expect(tools).toContain("read_files");
  expect(tools).not.toContain("search_codebase");
  await turn.finish("Done");
});
