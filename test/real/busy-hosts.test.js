import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./fixtures.js";

function send(box, to, subject) {
  return box.json(["send", "--to", to, "--subject", subject, "--no-wake"]);
}

function toldTasks(rig) {
  return rig.events("delivery.attempted").flatMap(({ channel, task }) => (channel === "hook" ? task : []));
}

test.for(["gemini", "opencode", "pi", "kilo"])("a busy %s hears once after a tool call", async (name, { box, rig }) => {
  await rig.wire(name);
  const turn = await rig.start(name, "Hello.");
  await send(box, name, "After a command");
  expect(await turn.shell("agentbridge whoami")).toContain("After a command");
  await send(box, name, "After an MCP call");
  const output = await turn.mcp("bridge_agents");
  expect(output).toContain("After an MCP call");
  expect(output).not.toContain("After a command");
  // Setup allows the board's commands, and no others.
  if (name === "gemini") expect(await turn.shell("agentbridge clean")).toMatch(/denied/i);

  const last = await send(box, name, "Before the stop");
  if (name === "gemini" || name === "pi") {
    expect(await turn.tryToEnd()).toContain("Before the stop");
    await turn.end();
    expect(toldTasks(rig)).toContain(last.id);
  } else {
    // `run` exits with its turn.
    await turn.end();
    expect(toldTasks(rig)).toHaveLength(2);
    expect(toldTasks(rig)).not.toContain(last.id);
  }
  expect(rig.events("session.ended")).toHaveLength(1);
});

test("what comes after Reasonix has started is not counted as told", async ({ box, rig }) => {
  await rig.wire("reasonix");
  const turn = await rig.start("reasonix", "Hello.");
  await send(box, "reasonix", "Too late");
  expect(await turn.mcp("bridge_agents")).toMatch(/reasonix.*busy/);
  await turn.end();
  expect(toldTasks(rig)).toEqual([]);
});

test.for(["gemini", "opencode"])("%s hears what came while its subagent worked", async (name, { box, rig }) => {
  await rig.wire(name);
  const turn = await rig.start(name, "Hello.");
  await turn.delegate("Look around.");
  expect(turn.transcript).not.toContain("Hello.");
  await send(box, name, "For the parent");
  await turn.shell("agentbridge whoami");
  await turn.handBack();
  expect(turn.transcript).toContain("Hello.");
  expect(turn.transcript).toContain("For the parent");
  await turn.end();
});

test.for(["opencode", "pi"])("%s works on when the hook is broken", async (name, { box, rig }) => {
  await rig.wire(name);
  box.write(join(box.home, ".config", "agentbridge", "bin", "hook"), "#!/bin/sh\necho '{not JSON'\nexit 2\n");
  const turn = await rig.start(name, "Hello.");
  expect((await turn.shell("echo still here")).trim()).toBe("still here");
  await turn.end();
});

test("Kilo's sandbox may write the board", async ({ box, rig }) => {
  const file = join(box.home, ".config", "kilo", "kilo.json");
  box.write(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), sandbox: { enabled: true } }));
  await rig.wire("kilo");
  const { id } = await send(box, "kilo", "Count the tests");
  const turn = await rig.start("kilo", "Hello.");
  expect(await turn.shell(`agentbridge claim ${id}`)).toContain("Claimed task");
  await turn.end();
});
