// A run's options come before the person's settings, and what it adds takes the place of none of them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./fixtures.js";
import { codex } from "./hosts/codex.js";

const KEY = "sk-ant-api03-dummy-0123456789abcdefghijklmnop";

/** Gives Claude Code a login, and what its window stores when the person says no to a key. */
function declineKey(box, { hasLogin }) {
  box.env.ANTHROPIC_API_KEY = KEY;
  const customApiKeyResponses = { approved: [], rejected: [KEY.slice(-20)] };
  box.write(join(box.home, ".claude.json"), JSON.stringify({ customApiKeyResponses }));
  const claudeAiOauth = { accessToken: "dummy-login", expiresAt: Date.now() + 86_400_000, scopes: ["user:inference"] };
  if (hasLogin) box.write(join(box.home, ".claude", ".credentials.json"), JSON.stringify({ claudeAiOauth }), 0o600);
}

function changeFile(box, name, change) {
  const file = join(box.home, name);
  box.write(file, change(readFileSync(file, "utf8")));
}

test("a run of Claude Code pays with the login, and not with a key that the person has declined", async ({
  box,
  rig,
}) => {
  declineKey(box, { hasLogin: true });
  const headersOfRun = async () => {
    const turn = await rig.ask("claude", ["claude", "Look"]);
    await turn.finish("Done");
    return turn.request.headers;
  };
  const headers = await headersOfRun();
  expect([headers["x-api-key"], headers.authorization]).toEqual([undefined, "Bearer dummy-login"]);

  box.configure({ agents: { claude: { env: { ANTHROPIC_API_KEY: KEY } } } });
  expect((await headersOfRun())["x-api-key"]).toBe(KEY);
});

test("doctor takes no declined key for a login", async ({ box, rig }) => {
  declineKey(box, { hasLogin: false });
  await rig.wire("claude");
  const { stdout } = await box.run("doctor");
  expect(stdout).toMatch(/reports no login.*declined/);
});

test("--effort comes before Claude Code's variable, in the environment or in its settings", async ({ box, rig }) => {
  changeFile(box, ".claude/settings.json", (text) => text.replace('"env": {', '$&"CLAUDE_CODE_EFFORT_LEVEL": "max",'));
  const env = { CLAUDE_CODE_EFFORT_LEVEL: "high" };
  const turn = await rig.ask("claude", ["claude", "Look", "--effort", "low"], { env });
  expect(turn.request.body.output_config.effort).toBe("low");
});

test("--effort comes before an effort in the arguments of Codex", async ({ box, rig }) => {
  box.configure({ agents: { codex: { args: ["-c", "model_reasoning_effort=high"] } } });
  const turn = await rig.ask("codex", ["codex", "Look", "--effort", "low"]);
  expect(turn.request.body.reasoning.effort).toBe("low");
});

test("Codex's app-server keeps the user's writable folders and instructions beside ours", async ({ box, rig }) => {
  const cache = box.folder("cache");
  changeFile(box, ".codex/config.toml", (text) => `developer_instructions = "Speak softly."\n${text}`);
  codex.allowWriting(box, cache);
  box.configure({ agents: { codex: { protocol: "app-server" } } });
  await box.json("send --to codex --subject Count");
  const run = await rig.woken("codex");
  await run.shell(`touch ${cache}/made`);
  expect(existsSync(join(cache, "made"))).toBe(true);
  expect(await run.shell("agentbridge claim 1 && agentbridge done 1 --result Six")).toContain("Claimed");
  await run.end();

  const turn = await rig.ask("codex", ["codex", "Look", "--system-prompt", "Be brief."]);
  expect(JSON.stringify(turn.request.body)).toMatch(/Speak softly.*Be brief/);
});

test("a system prompt leaves pi the user's own additions", async ({ box, rig }) => {
  box.write(join(box.home, ".pi", "agent", "APPEND_SYSTEM.md"), "Speak softly.");
  const turn = await rig.ask("pi", ["pi", "Look", "--system-prompt", "Be brief."]);
  expect(JSON.stringify(turn.request.body)).toMatch(/Speak softly.*Be brief/);
});

test("Gemini CLI keeps to the policies that the user's settings name", async ({ box, rig }) => {
  const policy = box.write("mine.toml", '[[rule]]\ntoolName = "glob"\ndecision = "deny"\npriority = 500\n');
  changeFile(box, ".gemini/settings.json", (text) => text.replace("{", `{"policyPaths": ["${policy}"],`));
  const turn = await rig.ask("gemini", ["gemini", "Look"]);
  const tools = turn.request.body.tools.flatMap((tool) => tool.functionDeclarations).map(({ name }) => name);
  expect(tools.filter((name) => ["glob", "read_file"].includes(name))).toEqual(["read_file"]);
});

test.for(["exec", undefined])(
  "a session that is open in Codex is refused with the way out, by the protocol %s",
  async (protocol, { box, rig }) => {
    box.configure({ agents: { codex: { protocol } } });
    const open = await rig.start("codex", "Count the tests");
    const { error } = JSON.parse(
      (await box.run(["ask", "codex", "Go on", "--session", open.conversation, "--json"])).stdout,
    );
    expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("Close it, or add --fork") });
    expect(error.tail).not.toContain("active writer");
    await (await rig.ask("codex", ["codex", "Go on", "--session", open.conversation, "--fork"])).finish("Done");
  },
);
