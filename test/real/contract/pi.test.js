import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT } from "../../support/scratch.js";
import { test } from "../fixtures.js";
import { HOSTS } from "../hosts/pinned.js";
import { lendsTools, wakes } from "./plugin-hosts.js";
import { contract } from "./suite.js";

const { shellCall, writeCall } = HOSTS.pi;

contract({
  agent: "pi",
  model: "scripted/other",
  modelSent: "other",
  window: 90_000,

  async prepare({ box, rig }) {
    change(box, "models.json", ({ providers }) => {
      const cost = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };
      providers.scripted.models.push({
        id: "other",
        cost,
        contextWindow: 90_000,
        reasoning: true,
        input: ["text", "image"],
      });
    });
    change(box, "settings.json", (settings) => Object.assign(settings, { defaultTools: ["+codemode"] }));
    await rig.wire("pi");
  },

  expectRequest({ body }) {
    expect(toolsIn(body)).toEqual(["read", "grep", "find", "ls", "mcp__extra__lookup"]);
  },

  writes: (file) => [
    shellCall(`echo 6 > ${file}`),
    writeCall(file),
    { name: "codemode", input: { code: `await tools.write(${JSON.stringify(writeCall(file).input)})` } },
  ],
});
wakes("pi");
for (const api of ["openai", "anthropic"]) lendsTools("pi", api, { settingsFolder: ".pi/agent" });

test("pi cannot read the server's token", async ({ box, rig }) => {
  box.configure({});
  const files = [box.write(join(box.config, "..", "token"), "the-token"), box.write("notes.txt", "the-notes")];
  const turn = await rig.ask("pi", ["pi", "Look"]);
  for (const path of files) await turn.use({ name: "read", input: { path } });
  expect(turn.transcript).toContain("the-notes");
  expect(turn.transcript).not.toContain("the-token");
  await turn.use({ name: "grep", input: { pattern: "the-", path: box.home } });
  expect(turn.transcript.match(/that would read the token/g)).toHaveLength(2);
  await turn.finish("Done");
});

test("at the full level pi keeps the user's servers, and ours replaces the one from setup", async ({ box, rig }) => {
  await rig.wire("pi");
  const own = { command: "node", args: [join(CHECKOUT, "test/real/contract/extra-server.cjs")], exposure: "direct" };
  change(box, "mcp.json", ({ mcpServers }) => Object.assign(mcpServers, { own }));
  box.configure({ ceiling: "full" });
  const turn = await rig.ask("pi", ["pi", "Hello", "--permissions", "full", "--toolsets", "runs"]);
  expect(toolsIn(turn.request.body)).toContain("mcp__own__lookup");
  expect(toolsIn(turn.request.body).join()).toMatch(/mcp__agentbridge__\w*wait_run/);
  await turn.end();
});

function toolsIn(body) {
  return body.tools.map((tool) => tool.function.name);
}

function change(box, name, edit) {
  const file = join(box.home, ".pi", "agent", name);
  const content = JSON.parse(readFileSync(file, "utf8"));
  edit(content);
  box.write(file, JSON.stringify(content));
}
