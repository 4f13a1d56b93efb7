import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "../support/team.js";
import { describedServer } from "./described.js";

const fileWith = (...lines) =>
  [
    "name: ship",
    "inputs: { who: }",
    "steps:",
    "  - id: plan",
    "    prompt: Go",
    ...lines.map((line) => `    ${line}`),
  ].join("\n");

test("the editor makes the checks of a start, and replaces a built-in only when asked, with a way back", async ({
  box,
  team,
  expect,
}) => {
  team.program("beta", "console.log(prompt)");
  const server = await describedServer(box);
  const check = (...lines) => server.json("POST /api/workflow-files/check", { text: fileWith(...lines) });
  for (const [lines, line, words] of [
    [["agent: bata"], 6, "beta"],
    [["agent: beta", "schema: missing.json"], 7, "does not exist"],
    [["agent: beta", "permissions: full"], 7, "above the ceiling"],
    [['agent: "{{inputs.who}}"', "permissions: full"], 7, "above the ceiling"],
    [['agent: "{{inputs.who}}"', "schema: missing.json"], 7, "does not exist"],
  ]) {
    const { outline, problem } = await check(...lines);
    expect([outline.steps.length, problem], `${lines}`).toMatchObject([
      1,
      { line, message: expect.stringContaining(words) },
    ]);
  }
  expect((await server.call("PUT /api/workflow-files/ship", { text: fileWith("agent: bata") })).status).toBe(400);
  const folder = join(dirname(box.config), "workflows");
  box.write(join(folder, "schemas", "answer.json"), '{ "type": "object" }');
  expect((await check('agent: "{{inputs.who}}"', "schema: schemas/answer.json")).problem).toBeNull();

  const { outline } = await server.json("GET /api/workflow-files/pipeline");
  const kinds = Object.fromEntries(outline.inputs.map(({ name, kind }) => [name, kind]));
  expect(kinds).toMatchObject({ planner: "agent", maxRevisions: "number", confirmPlan: "flag", test: "text" });

  const text = fileWith("agent: beta");
  const unasked = await server.call("PUT /api/workflow-files/review", { text });
  expect([unasked.status, existsSync(join(folder, "review.yaml"))]).toEqual([409, false]);
  const { version } = await server.json("GET /api/workflow-files/review");
  expect(await server.json("PUT /api/workflow-files/review", { text, version })).toMatchObject({
    replacesBuiltIn: true,
  });
  expect((await box.run("workflow list")).stdout).toContain("review (user, in place of the built-in)");
  expect((await server.call("POST /api/workflow-files/review/restore?as=beta")).status).toBe(403);
  const { json } = await server.call("POST /api/workflow-files/review/restore");
  expect(readFileSync(json.keptAs, "utf8")).toBe(text);
  expect(await server.json("GET /api/workflow-files/review")).toMatchObject({ scope: "built-in", version });
  expect((await server.call("POST /api/workflow-files/review/restore")).status).toBe(409);
});
