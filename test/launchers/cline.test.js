import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Turn } from "../../src/hosts/acp/turn.ts";
import { inPlainAcp } from "../../src/hosts/cline/dialect.ts";
import { furnish } from "../../src/hosts/cline/home.ts";
import { test } from "../support/fixtures.js";

const OPTIONS = ["allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind }));
const patchOf = (path) => `*** Begin Patch\n*** Add File: a.txt\n+a\n*** Delete File: ${path}\n*** End Patch`;

function furnished(box, files, more = {}) {
  for (const [name, content] of Object.entries(files)) {
    box.write(join(box.home, ".cline", name), typeof content === "string" ? content : JSON.stringify(content));
  }
  const request = { level: "edit", servers: {}, secretFiles: [], ...more, env: { HOME: box.home, ...more.env } };
  return furnish(request, box.write("run/plugin.js", ""));
}

const read = (file) => JSON.parse(readFileSync(file, "utf8"));

test.for([
  ["edit", "run_commands", "execute", { commands: ["npm test -- cart"] }, "allowed"],
  ["edit", "run_commands", "execute", { commands: ["npm test", "touch a"] }, "npm test\ntouch a"],
  [
    "edit",
    "run_commands",
    "execute",
    { command: "npm test", args: ["a"] },
    '{"input":{"command":"npm test","args":["a"]}}',
  ],
  ["edit", "editor", "edit", { path: "a.txt" }, "allowed"],
  ["edit", "editor", "edit", { path: "../a.txt" }, "denied"],
  ["edit", "apply_patch", "other", { input: patchOf("b.txt") }, "allowed"],
  ["edit", "apply_patch", "other", patchOf("../b.txt"), "denied"],
  ["read-only", "apply_patch", "other", { input: patchOf("b.txt") }, "denied"],
  ["read-only", "spawn_agent", "think", { task: "Write" }, "denied"],
  ["read-only", "skills", "other", { skill: "agentbridge" }, "allowed"],
  ["read-only", "extra__lookup", "other", { word: "a b" }, "allowed"],
  ["read-only", "other__lookup", "other", {}, "denied"],
])("at %s, Cline's %s of kind %s with %j is %j", async ([level, name, kind, rawInput, outcome], { box }) => {
  let asked;
  const askPermission = async ({ subject }) => {
    asked = subject;
    return { isAllowed: false, message: "No" };
  };
  const request = { level, cwd: box.project, commands: ["npm test"], servers: { extra: {} } };
  const toolCall = { toolCallId: "1", title: `${name}: ${JSON.stringify(rawInput)}`, kind, rawInput };
  const { params } = inPlainAcp({ params: { toolCall, options: OPTIONS } });
  const { optionId } = await new Turn("s", "cline", request, { emit() {}, askPermission }).decide(params);
  expect(asked ?? (optionId === "allow_once" ? "allowed" : "denied")).toBe(outcome);
});

test.for([
  ["a stored key", { apiKey: "stored" }, {}, "stored"],
  ["a key in the provider's own variable", {}, {}, " "],
  ["a login", { auth: { accessToken: "token" } }, {}, undefined],
  ["a login, beside a key for Cline's own service", { auth: {} }, { CLINE_API_KEY: "other" }, ""],
  [
    "a key that the agent's settings give",
    { apiKey: "stored" },
    { CLINE_PROVIDER: "mine", CLINE_API_KEY: "k" },
    undefined,
  ],
])("with %s, a run of Cline uses the provider that the user has chosen", ([, settings, env, key], { box }) => {
  const saved = { lastUsedProvider: "mine", providers: { mine: { settings: { model: "large", ...settings } } } };
  const run = furnished(box, { "data/settings/providers.json": `\ufeff${JSON.stringify(saved)}\r\n` }, { env });
  expect([run.env.CLINE_PROVIDER, run.model, run.env.CLINE_API_KEY]).toEqual(["mine", "large", key]);
});

test("a run of Cline keeps the user's plugins and disabled tools, and only at full the user's servers", ({ box }) => {
  const files = {
    "plugins/guard.js": "",
    "plugins/guard/helper.mjs": "",
    "plugins/installed/kit/package.json": { cline: { plugins: [{ paths: ["main.ts"] }] } },
    "plugins/installed/kit/other.ts": "",
    "data/settings/global-settings.json": { disabledTools: ["skills"], telemetryOptOut: true },
    "data/settings/cline_mcp_settings.json": { mcpServers: { mine: { command: "a" } } },
  };
  const { folder, env } = furnished(box, files, { level: "read-only", servers: { extra: { command: "b" } } });
  const own = ["guard.js", "installed/kit/main.ts"].map((name) => join(box.home, ".cline", "plugins", name));
  const [{ paths }] = read(join(folder, "plugins", "all", "package.json")).cline.plugins;
  expect(paths.sort()).toEqual([...own, join(box.root, "run", "plugin.js")].sort());
  expect(read(env.CLINE_GLOBAL_SETTINGS_PATH)).toEqual({
    telemetryOptOut: true,
    disabledTools: expect.arrayContaining(["skills", "run_commands", "editor", "apply_patch"]),
  });
  expect(Object.keys(read(env.CLINE_MCP_SETTINGS_PATH).mcpServers)).toEqual(["extra"]);
  expect(read(furnished(box, {}, { level: "full" }).env.CLINE_MCP_SETTINGS_PATH).mcpServers).toHaveProperty("mine");
});
