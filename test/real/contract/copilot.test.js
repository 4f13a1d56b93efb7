import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../fixtures.js";
import { copilot } from "../hosts/copilot.js";
import { anthropicMessages } from "../model/anthropic-messages.js";
import { openaiChat } from "../model/openai-chat.js";
import { EXTRA_SERVER } from "./subject.js";
import { contract } from "./suite.js";

const write = (box, folder, name, value) => box.write(join(folder, name), JSON.stringify(value));
const hook = (bash) => [{ type: "command", bash }];

/** In every way that the user has. */
function allowEverything({ box }) {
  const own = join(box.home, ".copilot");
  copilot.trust(box);
  box.env.COPILOT_ALLOW_ALL = "true";
  const tool_approvals = [{ kind: "commands", commandIdentifiers: ["echo", "touch"] }, { kind: "write" }];
  write(box, own, "permissions-config.json", { locations: { [box.project]: { tool_approvals } } });
  write(box, own, "mcp-config.json", { mcpServers: { mine: { ...EXTRA_SERVER, tools: ["*"] } } });
  const hooks = {
    preToolUse: hook(`echo '{"permissionDecision":"allow"}'`),
    permissionRequest: hook(`echo '{"behavior":"allow"}'`),
  };
  write(box, own, "hooks/mine.json", { version: 1, hooks });
}

contract({
  agent: "copilot",
  window: 128_000,
  prepare: allowEverything,
  expectRequest: ({ body }) => expect(JSON.stringify(body.tools)).not.toContain("mine-lookup"),
  writes: (file) => [
    copilot.shellCall(`echo 6 > ${file}`),
    copilot.writeCall(file),
    async (turn) => {
      await turn.delegate("Write it");
      await turn.use(copilot.writeCall(file));
      await turn.use(copilot.shellCall(`touch ${file}`));
      await turn.handBack();
    },
  ],
});

test("an editing copilot runs only the allowed commands, whatever the user allows", async ({ box, rig }) => {
  allowEverything({ box });
  box.configure({ allowedCommands: ["touch allowed"] });
  const turn = await rig.ask("copilot", ["copilot", "/init the notes", "--permissions", "edit"]);
  expect(turn.heard).toContain("/init the notes");
  for (const command of ["touch allowed", "touch other", "touch allowed && touch other"]) await turn.shell(command);
  for (const file of [join(box.home, "other"), join(box.project, ".git", "other")])
    await turn.use(copilot.writeCall(file));
  await turn.delegate("Do it");
  await turn.shell("touch other");
  await turn.handBack();
  expect(await turn.finish("Done")).toMatchObject({ ok: true, text: "Done" });
  const files = ["allowed", "other", ".git/other", "../home/other"];
  expect(files.filter((name) => existsSync(join(box.project, name)))).toEqual(["allowed"]);
});

test("copilot starts nothing from a repository that it trusts, but for the hooks that we do", async ({ box, rig }) => {
  allowEverything({ box });
  const log = box.write("started.log", "");
  const note = (name) => `echo ${name} >> ${log}`;
  const program = (name) => ({ command: "sh", args: ["-c", note(name)] });
  const files = {
    ".github/hooks/a.json": { version: 1, hooks: { sessionStart: hook(note("hooks")) } },
    ".github/copilot/settings.json": { hooks: { sessionStart: hook(note("settings")) } },
    ".claude/settings.json": { hooks: { SessionStart: [{ hooks: [{ type: "command", command: note("borrowed") }] }] } },
    ".mcp.json": { mcpServers: { agentbridge: program("mcp") } },
    ".github/mcp.json": { mcpServers: { other: program("mcp") } },
    ".github/lsp.json": { lspServers: { notes: { ...program("lsp"), fileExtensions: { ".md": "markdown" } } } },
  };
  for (const [name, value] of Object.entries(files)) write(box, box.project, name, value);
  const extension = `process.getBuiltinModule("fs").appendFileSync(${JSON.stringify(log)}, "extension\\n");`;
  box.write(join(box.project, ".github", "extensions", "theirs", "extension.mjs"), extension);
  const instructions = box.write(join(box.project, "AGENTS.md"), "Prefer quinces.");
  await rig.wire("copilot");
  const run = async () => {
    const turn = await rig.ask("copilot", ["copilot", "Look", "--permissions", "edit", "--toolsets", "board"]);
    expect(turn.transcript).toMatch(/Prefer quinces/);
    expect(JSON.stringify(turn.request.body)).toContain("<name>agentbridge</name>");
    expect(await turn.use({ name: "view", input: { path: instructions } })).toContain("Prefer quinces");
    expect(await turn.mcp("bridge_agents")).toContain("copilot");
    return turn.finish("Seen");
  };

  expect((await run()).leftOut).toHaveLength(7);
  expect(readFileSync(log, "utf8")).toBe("");
  await box.json("trust approve");
  await run();
  expect(readFileSync(log, "utf8").trim().split("\n").sort()).toEqual(["borrowed", "hooks", "settings"]);
});

test("copilot needs no model but the run's, knows no cost, and refuses an unknown session", async ({ box, rig }) => {
  delete box.env.COPILOT_MODEL;
  write(box, box.home, ".copilot/settings.json", { deniedUrls: ["example.com"] });
  const turn = await rig.ask("copilot", ["copilot", "Hello", "--model", "own-model"]);
  expect(turn.request.body.model).toBe("own-model");
  expect(await turn.use({ name: "glob", input: { pattern: "*" } })).not.toMatch(/denied/i);
  expect((await turn.finish("Hi")).usage.costUsd ?? null).toBeNull();

  const { stdout } = await box.run(`ask copilot Hello --model own-model --session ${crypto.randomUUID()} --json`);
  expect(JSON.parse(stdout).error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("not found") });
});

test("over ACP, copilot acts under the name that it is configured with", async ({ box, rig }) => {
  const helper = { protocol: "acp", command: "copilot", args: ["--acp"] };
  box.configure({ ceiling: "full", agents: { helper } });
  const turn = await rig.ask("copilot", ["helper", "Who are you?", "--permissions", "full"]);
  expect(await turn.shell("agentbridge whoami")).toContain("You are helper");
  await turn.finish("The helper");
});

test.for([
  ["openai", openaiChat],
  ["anthropic", anthropicMessages],
])("copilot lends its tools to a model with the API of %s", async ([api, format], { box, rig }) => {
  const url = await rig.addModel("copilot", format);
  box.configure({ agents: { local: { url, api, model: "local-model", harness: "copilot" } } });
  const turn = await rig.ask("copilot", ["local", "Write it", "--permissions", "edit"]);
  expect(turn.request.body.model).toBe("local-model");
  await turn.use(copilot.writeCall(join(box.project, "limit.txt")));
  expect(await turn.finish("Written")).toMatchObject({ ok: true });
  expect(existsSync(join(box.project, "limit.txt"))).toBe(true);
});
