// What every conversation pays for us, before anybody has used the board.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT } from "../support/scratch.js";
import { RECEIPTS, test } from "./machine.js";

const MAX_BYTES = 8500;
/** What the hosts that have no hooks call themselves. */
const WITHOUT_HOOKS = { vscode: "Visual Studio Code", zed: "Zed", windsurf: "windsurf", "claude-desktop": "claude-ai" };

const read = (...path) => readFileSync(join(...path), "utf8");
const headOf = (skill) => skill.split("---")[1].trim();

async function served(box, toolsets, options) {
  const { client } = await connectMcp(box, { args: ["--toolsets", toolsets], ...options });
  const given = { tools: JSON.stringify(await client.listTools()), instructions: client.getInstructions() };
  await client.close();
  return given;
}

test("with each host, and with the plugin, our tools and standing instructions fit into 8,500 bytes", async ({
  box,
}) => {
  const names = (await box.json("setup status")).hosts.map(({ host }) => host);
  await box.json(["setup", "--auto", "--agent", ...names]);
  expect((await box.hook("claude", "SessionStart", "s1")).text).toBe("");

  const servers = new Map();
  const server = async (toolsets, name = "claude-code") => {
    const key = `${toolsets} ${name}`;
    if (!servers.has(key)) servers.set(key, await served(box, toolsets, { name }));
    return servers.get(key);
  };
  const texts = {};
  for (const { host, installs } of (await box.json("setup status")).hosts) {
    const [{ toolsets, edits }] = installs;
    const files = (wanted) => edits.filter(({ purpose }) => purpose === wanted).map(({ file }) => read(file));
    const { tools, instructions } = await server(toolsets.join(), WITHOUT_HOOKS[host]);
    const standing = [instructions, ...files("instructions"), ...files("skill").map(headOf)].join("\n");
    expect(standing, host).not.toContain("checkpoint");
    expect(instructions.includes("bridge_inbox"), host).toBe(host in WITHOUT_HOOKS);
    texts[host] = tools + standing;
  }
  const { args } = JSON.parse(read(CHECKOUT, "plugin/.mcp.json")).mcpServers.agentbridge;
  const { tools, instructions } = await server(args.at(-1));
  texts.plugin = tools + instructions + headOf(read(CHECKOUT, "plugin/skills/agentbridge/SKILL.md"));

  expect(texts.codex).toContain("Working with other agents");
  for (const [host, text] of Object.entries(texts))
    expect(Buffer.byteLength(text), host).toBeLessThanOrEqual(MAX_BYTES);
});

test("a host that is known only by its MCP entry is not asked to look at its inbox", async ({ box }) => {
  const { instructions } = await served(box, "board", { env: { AGENTBRIDGE_HOST: "devin" } });
  expect(instructions).not.toContain("bridge_inbox");
});

test("doctor notices the instructions of an earlier release, and a repair replaces them in place", async ({
  box,
  home,
}) => {
  const files = [".codex/AGENTS.md", ".claude/rules/agentbridge.md"];
  home.write(files[0], "# Before\n");
  await box.json("setup --auto");
  home.edit(files[0], (text) => `${text}\n# After\n`);
  const current = files.map(home.text);
  for (const file of [...files, RECEIPTS])
    home.edit(file, (text) => text.replaceAll("Replies say what you can do next.", "Write a checkpoint at the start."));

  const { stdout } = await box.run("doctor");
  expect(stdout.match(/Out of date or edited: our instructions/g)).toHaveLength(2);
  await box.json("setup --repair");
  expect(files.map(home.text)).toEqual(current);
  expect(Object.keys(home.snapshot()).filter((path) => path.includes(".edited"))).toEqual([]);
});
