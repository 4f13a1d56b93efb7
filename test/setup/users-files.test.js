import { lstatSync, symlinkSync, truncateSync } from "node:fs";
import { expect } from "vitest";
import { CONFIG, SETTINGS, statesOf, test } from "./machine.js";

const COMMENTED = `// Mine
{
\t"hooks": {
\t\t"Stop": [
\t\t\t{ "hooks": [{ "type": "command", "command": "agentbridge status --oneliner" }] }, // not setup's
\t\t],
\t},
\t/* rules */
\t"permissions": { "allow": ["Bash(agentbridge send *)"] },
}`;

test.for([
  ["comments, trailing commas, tabs and no final newline", COMMENTED],
  ["CRLF and a byte order mark", `\ufeff${COMMENTED.replaceAll("\n", "\r\n")}\r\n`],
])("settings with %s get one entry of ours, and come back as they were", async ([, text], { box, home }) => {
  home.write(SETTINGS, text, 0o640);
  const before = home.snapshot();
  await box.json("setup --auto");
  await box.json("setup --auto");

  const { hooks, permissions } = home.parse(SETTINGS);
  expect(hooks.Stop.map((group) => group.hooks[0].command)).toEqual([
    "agentbridge status --oneliner",
    `${home.path(".config/agentbridge/bin/hook")} claude stop`,
  ]);
  expect(permissions.allow.filter((rule) => rule.startsWith("Bash(agentbridge send "))).toHaveLength(1);
  expect(home.text(SETTINGS)).toContain("}, // not setup's");
  expect(home.text(SETTINGS)).not.toMatch(text.includes("\r") ? /[^\r]\n|^ /m : /\r|^ /m);
  expect(lstatSync(home.path(SETTINGS)).mode & 0o777).toBe(0o640);

  await box.json("uninstall");
  expect(home.snapshot()).toEqual(before);
});

test.for([
  ["nothing", ""],
  ["a table without the list", "[sandbox_workspace_write]\nnetwork_access = true\n\n[tui]\ntheme = 'dark'"],
  ["a list over several lines", '[sandbox_workspace_write]\r\nwritable_roots = [\r\n  "/a" # first\r\n]\r\n'],
  ["dotted keys", "sandbox_workspace_write.network_access = true\nmcp_servers.docs.command = 'docs'\n[tui]\n"],
  ["inline tables", 'sandbox_workspace_write = { writable_roots = [ ] }\nmcp_servers = { docs = { command = "d" } }\n'],
  ["a header inside a string", 'notes = """\n[sandbox_workspace_write]\n"""\n'],
  [
    "a server registered by hand",
    "[mcp_servers.agentbridge] # mine\nurl = 'http://localhost'\n\n[mcp_servers.agentbridge.env]\nA = '1'\n",
  ],
])("config.toml with %s is wired, and comes back as it was", async ([, text], { box, home }) => {
  home.write(CONFIG, text);
  const before = home.snapshot();
  await box.json("setup --agent codex");
  const config = home.parse(CONFIG);
  expect(config.sandbox_workspace_write.writable_roots.at(-1)).toBe(box.data);
  expect(config.mcp_servers.agentbridge.args).toEqual(["mcp", "--toolsets", "board,coder"]);
  expect(config.mcp_servers.agentbridge.url).toBeUndefined();
  await box.json("uninstall");
  expect(home.snapshot()).toEqual(before);
});

test("symlinked dotfiles are written through, also where the target is yet to be made", async ({ box, home }) => {
  home.write("dotfiles/settings.json", "{ }\n");
  box.folder("home/.claude");
  box.folder("home/dotfiles/codex");
  symlinkSync("../dotfiles/settings.json", home.path(SETTINGS));
  symlinkSync("dotfiles/claude.json", home.path(".claude.json"));
  symlinkSync("dotfiles/codex", home.path(".codex"));
  const before = home.snapshot();
  await box.json("setup --auto");
  expect(home.parse("dotfiles/settings.json").hooks.Stop).toHaveLength(1);
  expect(home.parse("dotfiles/claude.json").mcpServers).toHaveProperty("agentbridge");
  await box.json("uninstall");
  expect(home.snapshot()).toEqual(before);
});

test.for([
  [SETTINGS, '{\n  "a": 1\n  "b": 2\n}', ", line 3: not valid JSON (comma expected)"],
  [SETTINGS, '{\n  "hooks": []\n}', ", line 2: hooks must hold keys and values"],
  [SETTINGS, '{\n\n  "permissions": { "allow": "all" }\n}', ", line 3: permissions.allow must hold a list"],
  [SETTINGS, "[]", ", line 1: the file must hold keys and values"],
  [SETTINGS, Buffer.from("\ufeff{}", "utf16le"), ": not UTF-8 text"],
  [SETTINGS, "{}", ": read-only", 0o444],
  [CONFIG, 'key = "sk-secret"\nmodel = gpt\n', ", line 2: not valid TOML"],
  [".codex/AGENTS.md", "Mine\n<!-- agentbridge:start -->\nAlso mine\n", ", line 2: the agentbridge:start"],
])(
  "an unusable %s is left alone, and the other host is wired (%#)",
  async ([name, content, problem, mode], { box, home }) => {
    const file = home.write(name, content, mode);
    const before = home.snapshot()[file];
    const { code, stderr } = await box.run("setup --auto");
    expect(code).toBe(2);
    expect(stderr).toContain(file + problem);
    expect(stderr).toContain("then repeat the command");
    expect(stderr).not.toContain("sk-secret");
    expect(home.snapshot()[file]).toBe(before);
    const states = await statesOf(box, name === SETTINGS ? "codex" : "claude");
    expect(new Set(Object.values(states))).toEqual(new Set(["present"]));
  },
);

test("a file over the limit is reported in the one JSON value, and by status", async ({ box, home }) => {
  truncateSync(home.write(".claude.json", "{}"), 33 * 1024 * 1024);
  const { code, stdout } = await box.run("setup --auto --json");
  expect(code).toBe(2);
  expect(JSON.parse(stdout).error).toMatchObject({ code: "BAD_CONFIG", message: expect.stringContaining("32 MiB") });
  expect(await statesOf(box, "claude")).toMatchObject({ mcp: "unreadable", hooks: "present" });
});
