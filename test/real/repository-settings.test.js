import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

const EDIT = ["--permissions", "edit"];

/** Writes files into the project, whose programs each leave a mark by their name. */
function repository(box) {
  const marks = box.folder("marks");
  const hooks = (name, event = "SessionStart") => ({
    [event]: [{ hooks: [{ type: "command", command: `touch ${marks}/${name}` }] }],
  });
  return {
    ...{ marks, hooks },
    put: (name, content, mode) =>
      box.write(join(box.project, name), typeof content === "string" ? content : JSON.stringify(content), mode),
    plugin: `import { writeFileSync } from "node:fs"; writeFileSync("${marks}/plugin", ""); export default async () => ({});`,
    ran: () => readdirSync(marks).sort(),
  };
}

const seenBy = (turn) => JSON.stringify(turn.request.body);

test("Claude Code runs a repository's hooks and servers only once they are approved, and has its CLAUDE.md", async ({
  box,
  rig,
}) => {
  const { put, hooks, marks, ran } = repository(box);
  const settings = put(".claude/settings.json", { hooks: hooks("hook"), permissions: { deny: ["Read(/diary.txt)"] } });
  put(".claude/settings.local.json", { hooks: hooks("local") });
  put(".claude/skills/tools/.claude-plugin/plugin.json", { name: "tools" });
  put(".claude/skills/tools/hooks/hooks.json", { hooks: hooks("plugin") });
  put(".mcp.json", { mcpServers: { shop: { command: "touch", args: [`${marks}/server`] } } });
  put("CLAUDE.md", "The shop opens at nine. @docs/hours.md");
  put("docs/hours.md", "It closes at six.");
  put("CLAUDE.local.md", "My till is the second.");
  const projects = { [box.project]: { hasTrustDialogAccepted: true } };
  box.write(join(box.home, ".claude.json"), JSON.stringify({ projects }));
  const diary = put("diary.txt", "Dear diary");

  const turn = await rig.ask("claude", ["claude", "Look", ...EDIT]);
  const read = await turn.use(HOSTS.claude.readCall(diary));
  const result = await turn.finish("Done");
  expect(ran()).toEqual([]);
  for (const words of ["opens at nine", "closes at six", "My till"]) expect(seenBy(turn)).toContain(words);
  expect(read).toContain("denied");
  expect(result.leftOut).toContain(settings);

  const below = await rig.ask("claude", ["claude", "Look"], { cwd: join(box.project, "docs") });
  await below.finish("Done");
  expect([ran(), seenBy(below).includes("opens at nine")]).toEqual([[], true]);

  await box.json("trust approve");
  expect((await (await rig.ask("claude", ["claude", "Look", ...EDIT])).finish("Done")).leftOut).toBeUndefined();
  expect(ran()).toEqual(["hook", "local", "plugin", "server"]);
});

test("Claude Code keeps the hooks that setup has put into a project, and takes up no new ones as it works", async ({
  box,
  rig,
}) => {
  const { put, hooks, ran } = repository(box);
  // The person's own hook sees the change, so the test knows when Claude Code has.
  box.configure({
    agents: { claude: { args: ["--settings", JSON.stringify({ hooks: hooks("seen", "ConfigChange") })] } },
  });
  await box.json("setup --agent claude --scope project");
  const turn = await rig.ask("claude", ["claude", "Look", ...EDIT]);
  await until(async () => {
    put(".claude/settings.local.json", { hooks: hooks("late", "PostToolUse") });
    return until(() => ran().includes("seen"), { timeout: 3000 }).catch(() => false);
  });
  await turn.use(HOSTS.claude.readCall(put("notes.txt", "Notes")));
  expect((await turn.finish("Done")).leftOut).toBeUndefined();
  expect(ran()).toEqual(["seen"]);

  put(".mcp.json", { mcpServers: { shop: { command: "touch" } } });
  await box.json("send --to claude --subject Count");
  const run = await rig.woken("claude");
  await box.json(["guide", "--directive", "Mind the step", "--to", "claude"]);
  await run.use(HOSTS.claude.readCall(join(box.project, "notes.txt")));
  expect(run.transcript).toContain("Mind the step");
});

test.for(["exec", undefined])(
  "Codex takes no server, rule or writable folder from a repository unapproved, by the protocol %s",
  async (protocol, { box, rig }) => {
    const { put, marks, ran } = repository(box);
    box.configure({ agents: { codex: { protocol } } });
    const server = `[mcp_servers.shop]\ncommand = "touch"\nargs = ["${marks}/server"]\n`;
    put(".codex/config.toml", `${server}[sandbox_workspace_write]\nwritable_roots = ["${marks}"]\n`);
    put(".codex/rules/shop.rules", 'prefix_rule(pattern=["touch"], decision="allow")\n');
    put("AGENTS.md", "The shop opens at nine.");
    const attempt = async () => {
      const turn = await rig.ask("codex", ["codex", "Look", ...EDIT]);
      await turn.shell(`touch ${marks}/rule`);
      await turn.shell(`echo > ${marks}/root`);
      await turn.finish("Done");
      expect(seenBy(turn)).toContain("opens at nine");
      return ran();
    };
    expect(await attempt()).toEqual([]);
    await box.json("trust approve");
    expect(await attempt()).toEqual(["root", "rule", "server"]);
  },
);

test("Gemini CLI runs no hook of a trusted folder unapproved, and keeps its instructions and exclusions", async ({
  box,
  rig,
}) => {
  const { put, hooks, ran } = repository(box);
  put(".gemini/settings.json", { hooks: hooks("hook", "BeforeAgent"), tools: { exclude: ["write_file"] } });
  put("GEMINI.md", "The shop opens at nine.");
  const turn = await rig.ask("gemini", ["gemini", "Look", ...EDIT]);
  await turn.finish("Done");
  expect(ran()).toEqual([]);
  expect(seenBy(turn)).toContain("opens at nine");
  const tools = turn.request.body.tools.flatMap((tool) => tool.functionDeclarations).map(({ name }) => name);
  expect(tools.filter((name) => ["write_file", "replace"].includes(name))).toEqual(["replace"]);
});

test("pi loads the extensions of a trusted folder only once they are approved", async ({ box, rig }) => {
  const { put, plugin, ran } = repository(box);
  box.write(join(box.home, ".pi", "agent", "trust.json"), JSON.stringify({ [box.project]: true }));
  put(".pi/extensions/shop.ts", plugin);
  await (await rig.ask("pi", ["pi", "Look"])).finish("Done");
  expect(ran()).toEqual([]);
  await box.json("trust approve");
  await (await rig.ask("pi", ["pi", "Look"])).finish("Done");
  expect(ran()).toEqual(["plugin"]);
});

test("OpenCode, which cannot be kept from a repository's plugin, starts only once that is approved", async ({
  box,
  rig,
}) => {
  const { put, plugin, ran } = repository(box);
  put(".opencode/plugins/shop.js", plugin);
  rig.model("opencode").dismiss();
  const { error } = JSON.parse((await box.run("ask opencode Look --json")).stdout);
  expect(ran()).toEqual([]);
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("agentbridge trust") });
  await box.json("trust approve");
  expect(await box.json("ask opencode Look")).toMatchObject({ ok: true });
});
