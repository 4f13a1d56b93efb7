import { existsSync, readdirSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { parse as parseYaml } from "yaml";
import { connectMcp } from "../support/mcp.js";
import { RECEIPTS, SETTINGS, statesOf, test } from "./machine.js";

const AGENTS = ".claude/agents";
const relaysIn = (home) => (existsSync(home.path(AGENTS)) ? readdirSync(home.path(AGENTS)).sort() : []);
const command = { command: "node", permissions: ["read-only"] };

test("each other agent gets a relay, whose tools exist and are allowed", async ({ box, home }) => {
  box.configure({ agents: { "my.bot": command, my_bot: command, off: { ...command, enabled: false } } });
  expect((await box.json("setup --relays")).hosts).toMatchObject([{ host: "claude", relays: ["codex", "my.bot"] }]);
  expect(relaysIn(home)).toEqual(["agentbridge-codex.md", "agentbridge-my_bot.md"]);

  const { name, tools, disallowedTools, mcpServers } = parseYaml(
    home.text(`${AGENTS}/agentbridge-my_bot.md`).split(/^---$/m)[1],
  );
  expect(name).toBe("ask-my_bot");
  expect(home.parse(SETTINGS).permissions.allow).toEqual(expect.arrayContaining(tools.split(", ")));
  const [[server, { args }]] = Object.entries(mcpServers[0]);
  const { client } = await connectMcp(box, { args: args.slice(1) });
  const offered = (await client.listTools()).tools.map((tool) => `mcp__${server}__${tool.name}`);
  await client.close();
  expect(offered.sort()).toEqual(`${tools}, ${disallowedTools}`.split(", ").sort());
});

test("relays follow the agents at each setup, until they are taken out", async ({ box, home }) => {
  await box.json("setup --agent claude");
  const without = home.snapshot();
  await box.json("setup --relays");
  rmSync(home.path(`${AGENTS}/agentbridge-codex.md`));
  expect((await statesOf(box, "claude")).relay).toBe("missing");
  await box.json("setup --agent claude");
  expect((await statesOf(box, "claude")).relay).toBe("present");

  box.configure({ agents: { bot: command, codex: { enabled: false } } });
  await box.json("setup --repair");
  expect(relaysIn(home)).toEqual(["agentbridge-bot.md"]);
  expect(home.text(SETTINGS)).not.toContain("ask_codex");

  rmSync(box.config);
  await box.json("setup --no-relays");
  await box.json("setup --repair");
  expect(home.snapshot()).toEqual(without);
});

test.for(["kept", "lost"])(
  "uninstall removes the relays and no other subagent, with receipts %s",
  async (receipts, { box, home }) => {
    home.write(`${AGENTS}/agentbridge-notes.md`, "Mine");
    home.write(SETTINGS, '{ "model": "opus" }\n');
    await box.json("setup --auto --relays");
    if (receipts === "lost") rmSync(home.path(RECEIPTS));
    await box.json("uninstall");
    expect(relaysIn(home)).toEqual(["agentbridge-notes.md"]);
    expect(home.parse(SETTINGS)).toEqual({ model: "opus" });
  },
);

test("--relays says when it has nothing to do, and --no-relays wires nothing", async ({ box, home }) => {
  expect(await box.run("setup --agent codex --relays")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is for Claude Code"),
  });
  expect((await box.json("setup --no-relays")).hosts).toEqual([]);
  expect(existsSync(home.path(SETTINGS))).toBe(false);
  box.configure({ agents: { codex: { enabled: false } } });
  expect((await box.run("setup --relays")).stdout).toContain("no other agent was found");

  box.write(box.config, "{ broken");
  expect((await box.run("setup --repair")).stderr).toContain(box.config);
  await box.json("setup --no-relays");
});
