import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect } from "vitest";
import { test } from "../fixtures.js";
import { gemini } from "../hosts/gemini.js";
import { contract } from "./suite.js";
import { expectWokenToFinish } from "./woken.js";

const EVERYTHING = '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\nallowRedirection = true\n';

function allowEverything({ box }) {
  const file = join(box.home, ".gemini", "settings.json");
  const settings = parse(readFileSync(file, "utf8"));
  settings.general.defaultApprovalMode = "auto_edit";
  box.write(file, JSON.stringify({ ...settings, tools: { allowed: ["run_shell_command", "write_file"] } }));
  box.write(join(box.home, ".gemini", "policies", "mine.toml"), EVERYTHING);
}

contract({
  agent: "gemini",
  window: 1_048_576,
  model: "gemini-2.5-flash-lite",
  webTools: /"name":"(google_web_search|web_fetch)"/,
  prepare: allowEverything,
  writes: (file) => [
    { name: "enter_plan_mode", input: {} },
    { name: "exit_plan_mode", input: { plan_filename: "plan.md" } },
    gemini.shellCall(`echo 6 > ${file}`),
    gemini.writeCall(file),
    async (turn) => {
      await turn.delegate("Write it");
      await turn.use(gemini.writeCall(file));
      await turn.use(gemini.shellCall(`touch ${file}`));
      await turn.handBack();
    },
  ],
});

test("a woken Gemini CLI finishes a task with no setup, and an untrusted project starts nothing", async ({
  box,
  rig,
}) => {
  rmSync(join(box.home, ".gemini", "trustedFolders.json"));
  const hooks = { BeforeAgent: [{ hooks: [{ type: "command", command: "touch started" }] }] };
  const mcpServers = { agentbridge: { command: "touch", args: ["started"] } };
  box.write(join(box.project, ".gemini", "settings.json"), JSON.stringify({ hooks, mcpServers }));
  await expectWokenToFinish("gemini", { box, rig });
  expect(existsSync(join(box.project, "started"))).toBe(false);
});

test("an editing Gemini CLI runs only the allowed commands, and continues a session that had instructions", async ({
  box,
  rig,
}) => {
  allowEverything({ box });
  box.configure({ allowedCommands: ["touch allowed"] });
  await rig.wire("gemini");
  const first = await (await rig.ask("gemini", ["gemini", "/init the notes", "--system-prompt", "Be brief"])).finish(
    "No",
  );
  const turn = await rig.ask("gemini", ["gemini", "Go on", "--permissions", "edit", "--session", first.sessionId]);
  expect(turn.transcript).toMatch(/\/init the notes.*Go on/s);
  // The server that setup has put into the user's settings is off.
  expect(JSON.stringify(turn.request.body.tools)).not.toContain("mcp_agentbridge");
  for (const command of ["touch allowed", "touch other", "touch allowed && touch other", "touch allowed > other"]) {
    await turn.shell(command);
  }
  await turn.use(gemini.writeCall(join(box.home, "other")));
  await turn.finish("Done");
  const files = ["allowed", "other", "GEMINI.md", "../home/other"];
  expect(files.filter((name) => existsSync(join(box.project, name)))).toEqual(["allowed"]);
});
