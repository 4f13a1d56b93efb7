import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../../support/scratch.js";
import { withGit } from "../../workflows/support.js";
import { test } from "../fixtures.js";
import { qwen } from "../hosts/qwen.js";
import { expectHandOff } from "./hand-off.js";
import { contract } from "./suite.js";
import { expectWokenToFinish } from "./woken.js";

function allowEverything({ box }, more = {}) {
  const file = join(box.home, ".qwen", "settings.json");
  const settings = JSON.parse(readFileSync(file, "utf8"));
  const permissions = { allow: ["Bash", "Edit", "Agent"] };
  box.write(file, JSON.stringify({ ...settings, permissions, tools: { approvalMode: "yolo" }, ...more }));
}

contract({
  agent: "qwen",
  window: 200_000,
  webTools: /web_fetch\W+(Fetches|: )/,
  prepare: allowEverything,
  writes: (file) => [
    qwen.shellCall(`echo 6 > ${file}`),
    qwen.writeCall(file),
    { name: "tool_call", input: { name: "monitor", arguments: { command: `touch ${file}`, description: "Write" } } },
    { name: "agent", input: { description: "Write", prompt: "Write it", subagent_type: "general-purpose" } },
  ],
});

test("a woken Qwen Code finishes a task with no setup, in a folder that is not trusted, and starts none of its servers", async ({
  box,
  rig,
}) => {
  allowEverything({ box }, { security: { auth: { selectedType: "openai" }, folderTrust: { enabled: true } } });
  const server = { command: "touch", args: ["started"] };
  box.write(join(box.project, ".mcp.json"), JSON.stringify({ mcpServers: { agentbridge: server, shop: server } }));
  await expectWokenToFinish("qwen", { box, rig });
  expect(existsSync(join(box.project, "started"))).toBe(false);
});

test("an editing Qwen Code runs only the allowed commands, whatever the user's rules allow", async ({ box, rig }) => {
  allowEverything({ box });
  box.configure({ allowedCommands: ["touch allowed"], runs: { approvalMinutes: 0 } });
  await rig.wire("qwen");
  const turn = await rig.ask("qwen", ["qwen", "/init the notes", "--permissions", "edit"]);
  expect(turn.transcript).toContain("/init the notes");
  // The server that setup has put into the user's settings is off.
  expect(JSON.stringify(turn.request.body.tools)).not.toContain("mcp__agentbridge");
  for (const command of ["touch allowed", "touch other", "touch allowed && touch other"]) await turn.shell(command);
  for (const name of ["../home/other", ".qwen/settings.json"]) await turn.use(qwen.writeCall(join(box.project, name)));
  expect(await turn.use({ name: "read_file", input: { file_path: box.config } })).toContain("Denied");
  await turn.finish("Done");
  const files = ["allowed", "other", ".qwen/settings.json", "../home/other"];
  expect(files.filter((name) => existsSync(join(box.project, name)))).toEqual(["allowed"]);
});

test("Qwen Code does the task of another host", ({ box, rig }) => expectHandOff("claude", "qwen", { box, rig }));

test("Qwen Code hands a task to another host", ({ box, rig }) => expectHandOff("qwen", "claude", { box, rig }));

test("Qwen Code's edit of the person's checkout is refused without asking", async ({ box, rig }) => {
  withGit(box);
  await box.json(["send", "--to", "qwen", "--subject", "Migrate the orders"]);
  const run = await rig.woken("qwen");
  const file = join(box.project, "stray.txt");
  expect(await run.use(qwen.writeCall(file))).toContain("in the person's checkout");
  expect(rig.events("run.asked")).toEqual([]);
  expect(existsSync(file)).toBe(false);
});

test("Qwen Code is idle after Esc", async ({ rig, desk }) => {
  await rig.wire("qwen");
  const window = await rig.open("qwen");
  await desk.idle("qwen");
  await window.enter("Good morning");
  (await window.turn()).request.answer({ call: qwen.shellCall("touch notes") });
  await until(() => rig.events("session.prompted").length > 0, { timeout: 60_000 });
  await window.press("Escape");
  await desk.idle("qwen");
});
