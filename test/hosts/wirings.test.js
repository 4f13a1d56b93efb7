import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { WIRABLE_HOSTS as HOSTS, wirableHost } from "../../src/hosts/wirings.ts";
import { HOSTS as PINNED } from "../real/hosts/pinned.js";
import { test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT } from "../support/scratch.js";
import { DOCUMENTED, readSettings } from "./documented.js";

const EDITORS = {
  vscode: { server: [".config/Code/User/mcp.json", "servers"], client: "Visual Studio Code" },
  zed: { server: [".config/zed/settings.json", "context_servers"], client: "Zed" },
  windsurf: { server: [".codeium/windsurf/mcp_config.json", "mcpServers"], client: "windsurf-client" },
  "claude-desktop": { server: [".config/Claude/claude_desktop_config.json", "mcpServers"], client: "claude-ai" },
};

const WITHOUT_PROJECT_SCOPE = ["hermes", "windsurf", "claude-desktop"];

function filesIn(folder) {
  return readdirSync(folder, { recursive: true }).sort();
}

test.for(Object.entries({ ...DOCUMENTED, ...EDITORS }))(
  "$0 gets an MCP server that acts under the name it was given",
  async ([name, { server, client = "unheard-of" }], { box }) => {
    box.env.XDG_CONFIG_HOME = join(box.home, ".config");
    await box.json(`setup --agent ${name} --as helper`);
    const [file, ...keys] = server;
    const { command, args, env } = keys.reduce((inner, key) => inner[key], readSettings(box.home, file)).agentbridge;
    expect(command).toBe(join(box.home, ".config", "agentbridge", "bin", "agentbridge"));
    expect(args).toEqual(["mcp", "--toolsets", name === "claude-desktop" ? "board,advisor" : "board,coder"]);
    const { id } = await box.json("send --to helper --subject Count --no-wake");

    // An app may start it anywhere.
    const mcp = await connectMcp(box, { name: client, env, cwd: "/" });
    expect((await mcp.call("bridge_claim", { task_id: id })).text).toContain("Claimed task");
    await mcp.client.close();
  },
);

test.for(["user", "project"])(
  "at %s scope, every host is wired, and uninstall leaves nothing",
  async (scope, { box }) => {
    const names = HOSTS.map(({ name }) => name).filter(
      (name) => scope === "user" || !WITHOUT_PROJECT_SCOPE.includes(name),
    );
    const before = [filesIn(box.home), filesIn(box.project)];
    const setup = ["setup", "--scope", scope, "--agent", ...names];
    expect((await box.json(setup)).hosts).toHaveLength(names.length);
    if (scope === "user") expect(filesIn(box.project)).toEqual(before[1]);
    else
      expect(filesIn(box.home).filter((file) => !/^\.(agentbridge|config$|config\/agentbridge)/.test(file))).toEqual(
        [],
      );
    // Hosts that share a file agree on what belongs in it.
    expect((await box.run([...setup, "--dry-run"])).stdout).not.toMatch(/^@@/m);

    await box.json("uninstall --purge-data");
    expect([filesIn(box.home), filesIn(box.project)]).toEqual(before);
  },
);

test.for([
  ["gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"],
  ["opencode", "OPENCODE_CONFIG_DIR", "plugins/agentbridge.js"],
  ["opencode", "XDG_CONFIG_HOME", "opencode/opencode.json"],
  ["kilo", "KILO_CONFIG_DIR", "kilo.json"],
  ["pi", "PI_CODING_AGENT_DIR", "extensions/agentbridge.js"],
  ["reasonix", "REASONIX_HOME", "config.toml"],
  ["qwen", "QWEN_HOME", "settings.json"],
  ["cline", "CLINE_DIR", "data/settings/cline_mcp_settings.json"],
  ["hermes", "HERMES_HOME", "config.yaml"],
  ["grok", "GROK_HOME", "hooks/agentbridge.json"],
])("%s is wired where %s says", async ([name, variable, file], { box }) => {
  const env = { [variable]: box.folder("moved"), AGENTBRIDGE_CONFIG: box.config };
  await box.json(`setup --agent ${name}`, { env });
  expect(readFileSync(join(env[variable], file), "utf8")).toContain("agentbridge");
  expect(readdirSync(box.home).sort()).toEqual([".agentbridge", ".config"]);
  expect(readdirSync(join(box.home, ".config"))).toEqual(["agentbridge"]);
});

test.for([
  ["HOME", ".cursor"],
  ["CURSOR_CONFIG_DIR", "."],
  ["XDG_CONFIG_HOME", "cursor"],
])(
  "Cursor's CLI gets its allow-rules where %s says, and its hooks stay at home",
  async ([variable, inner], { box }) => {
    const folder = variable === "HOME" ? box.home : box.folder("moved");
    const file = box.write(join(folder, inner, "cli-config.json"), '{ "version": 1 }');
    await box.json("setup --agent cursor", { env: { [variable]: folder, AGENTBRIDGE_CONFIG: box.config } });
    expect(readFileSync(file, "utf8")).toContain("Mcp(agentbridge:bridge_claim)");
    expect(readSettings(box.home, ".cursor/hooks.json").hooks.stop).toHaveLength(1);
  },
);

test.for([
  ["vscode", "darwin", "/home/Library/Application Support/Code/User/mcp.json"],
  ["vscode", "win32", "/roaming/Code/User/mcp.json"],
  ["zed", "darwin", "/home/.config/zed/settings.json"],
  ["zed", "win32", "/roaming/Zed/settings.json"],
  ["windsurf", "darwin", "/home/.codeium/windsurf/mcp_config.json"],
  ["windsurf", "win32", "/home/.codeium/windsurf/mcp_config.json"],
  ["claude-desktop", "darwin", "/home/Library/Application Support/Claude/claude_desktop_config.json"],
  ["claude-desktop", "win32", "/roaming/Claude/claude_desktop_config.json"],
])("%s on %s keeps its servers in %s", ([name, platform, file]) => {
  const kit = { home: "/home", env: { APPDATA: "/roaming" }, platform, server: { command: "node", args: [] } };
  expect(wirableHost(name).wiring.edits(kit)).toMatchObject([{ file }]);
});

test("the table of hosts says what the registry does, and the versions that the real tests run", () => {
  const [table] = /^\| Host .*?\n\n/ms.exec(readFileSync(join(CHECKOUT, "docs", "hosts.md"), "utf8"));
  const rows = table.trim().split("\n").slice(2);
  const stated = rows.map((row) => {
    const [, title, name, checkIn, , waker, version] = row.split("|").map((cell) => cell.trim());
    return { title, name, hasHook: checkIn !== "MCP only", waker, version };
  });
  expect(stated).toEqual(
    HOSTS.map(({ name, hook, waker, wiring }) => ({
      title: wiring.title,
      name: `\`${name}\``,
      hasHook: hook !== undefined,
      waker: waker?.title ?? "nothing",
      version: PINNED[name]?.version ?? "not run",
    })),
  );
  for (const { name, wiring } of HOSTS) expect(wiring.testedWith, name).toBe(PINNED[name]?.version);
});
