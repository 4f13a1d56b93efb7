import { expect } from "vitest";
import { test } from "./fixtures.js";
import { claude } from "./hosts/claude.js";

const relayTool = (name) => `mcp__agentbridge-runs__${name}`;
const toolsOf = ({ request }) => request.body.tools.map(({ name }) => name);

test("a subagent of Claude Code relays to a configured command, and its parent checks the run", async ({
  box,
  rig,
}) => {
  const shout = "process.stdout.write(fs.readFileSync(0, 'utf8').toUpperCase())";
  box.configure({ agents: { "my.bot": { command: "node", args: ["-e", shout], permissions: ["read-only"] } } });
  await box.json("setup --relays");

  const child = box.spawn("claude", claude.args, { input: "What does the bot say?" });
  const parent = await rig.follow("claude", child);
  expect(parent.transcript).toContain("ask-my_bot: Relays a request to the agent my.bot");
  expect(toolsOf(parent).filter((name) => name.startsWith(relayTool("")))).toEqual([]);

  const input = { subagent_type: "ask-my_bot", description: "Ask", prompt: "is it done?", run_in_background: false };
  parent.request.answer({ call: { name: "Agent", input } });
  const turn = await rig.follow("claude", child);
  expect(turn.heard).toContain("is it done?");
  // The placeholder is Claude Code's own.
  const given = toolsOf(turn).filter((name) => name !== "DeferredToolPlaceholder");
  expect(given.sort()).toEqual(["ask_my_bot", "wait_run"].map(relayTool));
  const asked = await turn.use({ name: relayTool("ask_my_bot"), input: { prompt: "is it done?" } });
  const run_id = /\brun-\d+/.exec(asked)[0];
  const answer = await turn.use({ name: relayTool("wait_run"), input: { run_id } });
  expect(answer).toContain("IS IT DONE?");
  await turn.tryToEnd(`my.bot, ${run_id}:\n${answer}`);

  expect(toolsOf(turn)).toContain("Agent");
  expect(turn.transcript).toContain(`my.bot, ${run_id}:`);
  expect(await turn.shell(`agentbridge runs show ${run_id}`)).toContain("IS IT DONE?");
  await turn.end();
  expect(await box.json(`runs show ${run_id}`)).toMatchObject({ ok: true, from: "claude", permissions: "read-only" });
});
