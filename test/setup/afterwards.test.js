import { existsSync, rmSync } from "node:fs";
import { stringify } from "smol-toml";
import { expect } from "vitest";
import { CONFIG, RECEIPTS, SETTINGS, snapshot, statesOf, test } from "./machine.js";

const HOOKS = ".codex/hooks.json";
const OWN = { type: "command", command: "say done" };

function editJson(home, name, change) {
  const json = home.parse(name);
  change(json);
  home.write(name, JSON.stringify(json, null, 2));
}

test("what Codex writes inside and after our table outlasts setup, and its own outlasts uninstall", async ({
  box,
  home,
}) => {
  home.write(CONFIG, `# Mine\n[sandbox_workspace_write]\nwritable_roots = ["${box.data}"]\n`);
  const original = home.text(CONFIG);
  await box.json("setup --agent codex");
  const trust = '\n[hooks.state."x:stop:0:0"]\ntrusted_hash = "sha256:1"\n';
  home.edit(
    CONFIG,
    (text) => `${text}enabled = false\n${trust}\n[mcp_servers.agentbridge.tools.a]\napproval_mode = "prompt"\n`,
  );
  const edited = home.text(CONFIG);
  await box.json("setup --repair");
  expect(home.text(CONFIG)).toBe(edited);
  await box.json("uninstall");
  expect(home.text(CONFIG)).toBe(original + trust);
});

test("an upgrade that changes no hook does not ask for trust again", async ({ box }) => {
  expect((await box.run("setup --agent codex")).stdout).toContain("trust the agentbridge hooks");
  expect((await box.run("setup --agent codex")).stdout).not.toContain("trust");
});

test("a config.toml that was written afresh is still understood", async ({ box, home }) => {
  await box.json("setup --agent codex");
  home.write(CONFIG, stringify({ model: "x", ...home.parse(CONFIG) }));
  expect(await statesOf(box, "codex")).toMatchObject({ mcp: "present", sandbox: "present" });
  await box.json("uninstall");
  expect(home.parse(CONFIG)).toEqual({ model: "x" });
});

test("an upgrade replaces an entry where it stands, and drops what is no longer wanted", async ({ box, home }) => {
  await box.json("setup --auto");
  editJson(home, HOOKS, ({ hooks }) => hooks.Stop.push({ hooks: [OWN] }));
  home.edit(CONFIG, (text) => text.replace('"XDG_RUNTIME_DIR"]', '"XDG_RUNTIME_DIR", "MINE"]'));
  const current = [HOOKS, SETTINGS, CONFIG].map(home.parse);
  const asBefore = (text) =>
    text
      .replace("codex stop", "codex halt")
      .replace("agentbridge why", "agentbridge gone")
      .replace('"DISPLAY"', '"OLD"');
  for (const name of [HOOKS, SETTINGS, CONFIG, RECEIPTS]) home.edit(name, asBefore);
  expect(await statesOf(box, "codex")).toMatchObject({ hooks: "outdated", mcp: "outdated" });

  await box.json("setup --repair");
  expect(home.parse(HOOKS)).toEqual(current[0]);
  expect(home.parse(SETTINGS).permissions.allow.sort()).toEqual(current[1].permissions.allow.sort());
  expect(home.parse(CONFIG)).toEqual(current[2]);
});

test("a handler that the user puts into our group stays, and an edited entry of ours still goes", async ({
  box,
  home,
}) => {
  await box.json("setup --agent claude");
  editJson(home, SETTINGS, ({ hooks }) => {
    hooks.Stop[0].hooks.unshift(OWN);
    hooks.SessionStart[0].hooks[0].timeout = 99;
  });
  await box.json("setup --repair");
  expect(home.parse(SETTINGS).hooks).toMatchObject({
    Stop: [{ hooks: [OWN, { timeout: 10 }] }],
    SessionStart: [{ hooks: [{ timeout: 10 }] }],
  });
  editJson(home, SETTINGS, ({ hooks }) => {
    hooks.PreToolUse[0].hooks[0].command += " 2>>/tmp/log";
  });
  home.edit(".claude/rules/agentbridge.md", (text) => `${text}- My own rule.\n`);
  await box.json("uninstall");
  expect(home.parse(SETTINGS)).toEqual({ hooks: { Stop: [{ hooks: [OWN] }] } });
  expect(home.text(".claude/rules/agentbridge.md")).toContain("My own rule");
});

test("instructions that the user has edited are saved before setup or uninstall replaces them", async ({
  box,
  home,
}) => {
  const [rules, block] = [".claude/rules/agentbridge.md", ".codex/AGENTS.md"];
  const copies = () => Object.keys(home.snapshot()).filter((name) => name.includes(".edited"));
  await box.json("setup --agent claude codex");
  await box.json("setup --repair");
  expect(copies()).toEqual([]);
  home.edit(rules, (text) => `${text}- My own rule.\n`);
  home.edit(block, (text) => text.replace("\n", "\nMy first line.\n"));
  expect((await box.run("setup --repair")).stdout).toContain(`edited text is in ${home.path(rules)}.edited`);
  home.edit(block, (text) => text.replace("\n", "\nMy second line.\n"));
  await box.json("uninstall");
  expect(home.text(`${rules}.edited`)).toContain("My own rule.");
  expect(home.text(`${block}.edited`)).toContain("My first line.");
  expect(home.text(`${block}.edited-2`)).toContain("My second line.");
});

test("a hook that was merged by hand is replaced, not doubled, and comes back", async ({ box, home }) => {
  const byHand = { type: "command", command: "agentbridge hook claude" };
  home.write(
    SETTINGS,
    JSON.stringify({ hooks: { Stop: [{ hooks: [OWN, byHand] }], SessionEnd: [{ hooks: [byHand] }] } }),
  );
  const before = home.snapshot();
  await box.json("setup --agent claude");
  expect(home.parse(SETTINGS).hooks).toMatchObject({
    Stop: [{ hooks: [OWN, { command: expect.stringMatching(/hook claude stop$/) }] }],
    SessionEnd: [{ hooks: [{ command: expect.stringMatching(/hook claude end$/) }] }],
  });
  await box.json("uninstall");
  expect(home.snapshot()).toEqual(before);
});

test.for(["lost", "damaged"])(
  "with %s receipts, setup doubles nothing and uninstall still cleans up",
  async (how, { box, home }) => {
    home.write(SETTINGS, '{\n  "permissions": {\n    "allow": ["Read"]\n  }\n}\n');
    const files = () => Object.entries(home.snapshot()).filter(([, entry]) => entry !== "folder");
    const before = files();
    const spoil = () => (how === "lost" ? rmSync(home.path(RECEIPTS)) : home.write(RECEIPTS, '{"files": 7'));
    await box.json("setup --auto");
    const wired = home.text(SETTINGS);
    spoil();
    await box.json("setup --auto");
    expect(home.text(SETTINGS)).toBe(wired);
    spoil();
    await box.json("uninstall");
    expect(files()).toEqual(before);
  },
);

test("receipts from a newer version are refused untouched", async ({ box, home }) => {
  home.write(RECEIPTS, '{"version": 2}');
  const before = home.snapshot();
  expect((await box.run("setup --auto")).stderr).toContain("newer agentbridge");
  expect(home.snapshot()).toEqual(before);
});

test("uninstall takes one host, or waits for a broken file to be mended", async ({ box, home }) => {
  await box.json("setup --auto");
  const wired = home.snapshot();
  expect((await box.run("uninstall --dry-run")).stdout).toContain("\n-[mcp_servers.agentbridge]\n");
  expect(home.snapshot()).toEqual(wired);
  await box.json("uninstall --agent codex");
  expect(existsSync(home.path(".codex"))).toBe(false);
  expect((await box.run("setup status")).stdout).not.toMatch(/missing|outdated/);

  home.edit(SETTINGS, (text) => `${text}}`);
  expect((await box.run("uninstall")).code).toBe(2);
  home.edit(SETTINGS, (text) => text.slice(0, -1));
  await box.json("uninstall");
  expect(home.snapshot()).toEqual({});
});

test("the board outlasts uninstall, and --purge-data names its folder first", async ({ box, home }) => {
  await box.json("setup --auto");
  await box.json("send --to human --subject Keep --no-wake");
  await box.json("uninstall");
  await box.json("uninstall --purge-data --dry-run");
  expect((await box.json("show 1")).subject).toBe("Keep");
  const { stdout } = await box.run("uninstall --purge-data");
  expect(stdout.split("\n")[0]).toBe(`Deleting the data folder ${box.data}`);
  expect(existsSync(home.path(".agentbridge"))).toBe(false);
});

test("--purge-data refuses a folder that holds more than a board", async ({ box, home }) => {
  for (const name of ["papers/activity.jsonl", "papers/thesis.tex", "lab/runs/1.csv"]) home.write(name, "");
  const before = snapshot(box.root);
  for (const folder of [".", "papers", "lab"]) {
    const { code, stderr } = await box.run("uninstall --purge-data", { env: { AGENTBRIDGE_HOME: home.path(folder) } });
    expect({ code, stderr }).toEqual({ code: 5, stderr: expect.stringContaining("is not just a board") });
  }
  expect(snapshot(box.root)).toEqual(before);
});
