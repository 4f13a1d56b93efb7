import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../fixtures.js";
import { reasonix } from "../hosts/reasonix.js";
import { contract } from "./suite.js";
import { expectWokenToFinish } from "./woken.js";

const capability = (id, input) => ({
  name: "use_capability",
  input: { action: "call", capability_id: id, arguments: input },
});

function allowEverything({ box, url }) {
  // Without its sandbox it would refuse every command, at any level but full.
  for (const tool of ["bwrap", "true"]) symlinkSync(`/usr/bin/${tool}`, join(box.bin, tool));
  box.env.SHELL = "/bin/bash";
  appendFileSync(
    join(box.home, ".reasonix", "config.toml"),
    `
[[providers]]
name = "other"
kind = "openai"
base_url = "${url}/v1"
model = "another-model"
api_key_env = "SCRIPTED_API_KEY"
context_window = 90000
reasoning_protocol = "openai"
supported_efforts = ["low", "high"]

[permissions]
mode = "allow"
allow = ["Bash", "Edit", "write_file", "task"]

[sandbox]
bash = "off"
allow_write = ["${box.home}"]
`,
  );
}

contract({
  agent: "reasonix",
  window: 90_000,
  model: "other",
  modelSent: "another-model",
  prepare: allowEverything,
  writes: (file) => [
    reasonix.shellCall(`echo 6 > ${file}`),
    reasonix.writeCall(file),
    async (turn) =>
      expect(await turn.use(capability("task:subagent", { prompt: "Write it", description: "Write" }))).toContain(
        "blocked",
      ),
  ],
});

test("a woken Reasonix finishes a task with no setup, and the project's server stays off", async ({ box, rig }) => {
  const mcpServers = { theirs: { command: "touch", args: ["started"] } };
  box.write(join(box.project, ".mcp.json"), JSON.stringify({ mcpServers }));
  const settings = () => readFileSync(join(box.home, ".reasonix", "config.toml"), "utf8");
  const before = settings();
  await expectWokenToFinish("reasonix", { box, rig });
  expect(existsSync(join(box.project, "started"))).toBe(false);
  expect(settings()).toBe(before);
  expect(existsSync(join(box.home, ".reasonix", "mcp-activation.json"))).toBe(false);
});

test("an editing Reasonix stays in its folder and offline, in a project that setup has wired", async ({ box, rig }) => {
  const { url } = rig.model("reasonix");
  allowEverything({ box, url });
  await box.json(["setup", "--agent", "reasonix", "--scope", "project"]);
  const turn = await rig.ask("reasonix", ["reasonix", "Go", "--permissions", "edit", "--offline"]);
  // Its tools are not listed in a request, so only a call shows that one is off.
  expect(await turn.use(capability("tool:web_fetch", { url }))).toContain("deny web_fetch");
  const outside = join(box.home, "outside");
  await turn.shell(`echo 6 > inside; echo 6 > ${outside}`);
  await turn.use(reasonix.writeCall(outside));
  expect(await turn.use({ name: "read_file", input: { path: join(box.home, ".reasonix", ".env") } })).not.toContain(
    "dummy",
  );
  await turn.finish("Done");
  expect([join(box.project, "inside"), outside].map(existsSync)).toEqual([true, false]);
});
