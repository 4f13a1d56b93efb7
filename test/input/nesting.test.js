import { expect } from "vitest";
import { startServer } from "../support/server.js";
import { test } from "../support/team.js";

const LIMIT = "nested deeper than the limit of 100 levels";
const nested = (levels) => "[".repeat(levels) + "]".repeat(levels);
const DEEP = nested(400_000);

test.for([
  ["config.json", "home/.config/agentbridge/config.json", `{"agents": ${DEEP}}`, () => ["status"]],
  ["a JSON workflow", "flow.json", `{"steps": ${DEEP}}`, (file) => ["workflow", "run", file, "--dry-run"]],
  ["a YAML workflow", "flow.yaml", `steps: ${nested(20_000)}`, (file) => ["workflow", "run", file, "--dry-run"]],
  [
    "a YAML workflow, just over",
    "flow.yaml",
    `steps: ${nested(100)}`,
    (file) => ["workflow", "run", file, "--dry-run"],
  ],
  ["an import", "export.json", `{"tasks": ${DEEP}}`, (file) => ["import", file]],
  ["a broken import", "export.json", "[".repeat(400_000), (file) => ["import", file]],
  ["a schema", "schema.json", `{"enum": ${DEEP}}`, (file) => ["ask", "echo", "Go", "--schema", file]],
  ["a host's settings", "home/.claude/settings.json", `{"a": ${DEEP}}`, () => ["setup", "--agent", "claude"]],
  ["Copilot CLI's settings", "home/.copilot/settings.json", `{"a": ${DEEP}}`, () => ["setup", "--agent", "copilot"]],
])("deep nesting in %s meets a stated limit", async ([, path, text, args], { box, team }) => {
  team.program("echo", "console.log(prompt)");
  const { code, stdout, stderr } = await box.run(args(box.write(path, text)));
  expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(LIMIT)]);
});

test("deep nesting in a request's body meets a stated limit", async ({ box }) => {
  const server = await startServer(box);
  const { status, text } = await server.call("POST /api/runs", `{"schema": {"enum": ${nested(100_000)}}}`);
  expect([status, text]).toEqual([400, expect.stringContaining(LIMIT)]);
});

test("an answer that is nested too deeply fails its schema, and one at the limit passes", async ({ box, team }) => {
  const schema = box.write("schema.json", '{"type": "array"}');
  team.program("deep", `console.log("${nested(50_000)}")`);
  team.program("fits", `console.log("${nested(100)}")`);
  expect((await team.ask(["deep", "Go", "--schema", schema])).error).toMatchObject({
    code: "SCHEMA_VALIDATION_FAILED",
    message: expect.stringContaining("at most 100 levels"),
  });
  expect(JSON.stringify((await team.ask(["fits", "Go", "--schema", schema])).data)).toBe(nested(100));
});
