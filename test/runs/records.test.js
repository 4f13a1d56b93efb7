import { join } from "node:path";
import { expect } from "vitest";
import { describedServer } from "../http/described.js";
import { replay } from "../launchers/recorded-host.js";
import { until } from "../support/scratch.js";
import { test } from "../support/team.js";

test("a fallback from config.json shows on both woken runs and is counted, and each has only its own files", async ({
  box,
  team,
}) => {
  team.agent("worker", [["claim", { say: "You've hit your usage limit." }]], { fallback: ["heir"] });
  team.agent("heir", [["claim", "done --result Finished --files late.ts"]]);
  await team.send("worker");
  await team.settled();
  const server = await describedServer(box);
  const [second, first] = (await server.json("GET /api/runs")).runs;
  expect(second).toMatchObject({ agent: "heir", takenOverFrom: "worker" });
  expect(await server.json(`GET /api/runs/${first.runId}`)).toMatchObject({ takenOverFrom: null, leftTo: "heir" });
  const files = async ({ runId }) => (await server.json(`GET /api/runs/${runId}/files`)).files;
  expect([await files(first), await files(second)]).toEqual([[], ["late.ts"]]);
  expect(await server.json("GET /api/stats")).toMatchObject({
    agents: [
      { agent: "heir", runs: 1, fallbacks: 0 },
      { agent: "worker", runs: 1, fallbacks: 1 },
    ],
    total: { runs: 2, fallbacks: 1 },
  });
  expect(await server.json("GET /api/tasks/1")).toMatchObject({ sentTo: "worker", to: "heir", folder: box.project });
  // A run that has just ended is no sign that its agent is around.
  const states = (await server.json("GET /api/agents")).agents.map(({ name, state }) => `${name} ${state}`);
  expect(states).toEqual(expect.arrayContaining(["heir away", "worker away"]));
});

test("a write that was canceled before its result has touched no file", async ({ box, team: _ }) => {
  const call = (id) => ({ type: "tool_use", id, name: "Write", input: { file_path: join(box.project, id) } });
  const lines = [
    { type: "system", subtype: "init", session_id: "0b0e9c1e-6f1a-4c55-9d0c-3a7d2f1b8e44" },
    { type: "assistant", message: { content: [call("never.txt"), call("written.txt")] } },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "written.txt", content: "" }] } },
  ];
  replay(box, "claude", lines, { stays: true });
  const server = await describedServer(box);
  const { runId } = await server.json("POST /api/runs", { agent: "claude", prompt: "Go", permissions: "edit" });
  const files = async () => (await server.json(`GET /api/runs/${runId}/files`)).files;
  await until(async () => (await files()).includes("written.txt"));
  await server.json(`POST /api/runs/${runId}/cancel`);
  expect(await files()).toEqual(["written.txt"]);

  const { stderr } = await box.run(["dispatch", "claude", "More", "--session", runId]);
  expect(stderr).toContain(`${runId} could edit, and this run is read-only.`);
});
