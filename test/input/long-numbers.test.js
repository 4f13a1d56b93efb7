import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT } from "../support/scratch.js";
import { startServer } from "../support/server.js";
import { test } from "../support/team.js";
import { flow, runFlow } from "../workflows/support.js";

const ID = "12345678901234567891";
const ANSWER = `{"id":${ID},"price":12345678901234567.89,"small":7}`;
const SAYS_IT = `console.log(${JSON.stringify(ANSWER)})`;

test("an answer's long numbers are exact in the CLI's output and over HTTP", async ({ box, team }) => {
  team.program("counter", SAYS_IT);
  const ask = ["ask", "counter", "Count", "--schema", box.write("schema.json", '{"type": "object"}')];
  expect((await box.run(ask)).stdout).toBe(`${ANSWER}\n`);
  const { stdout } = await box.run([...ask, "--json"]);
  expect(stdout).toContain(`"data":${ANSWER}`);

  const { runId } = JSON.parse(stdout);
  expect((await box.run(["runs", "show", runId, "--json"])).stdout).toContain(`"data":${ANSWER}`);
  const server = await startServer(box);
  expect((await server.call(`GET /api/runs/${runId}`)).text).toContain(`"data":${ANSWER}`);
  expect((await server.call(`GET /api/runs/${runId}/events`)).text).toContain(`"data":${ANSWER}`);
});

test("a schema's long numbers reach the agent as they were written", async ({ box, team }) => {
  team.program("echo", "console.log(JSON.stringify(prompt))");
  const schema = box.write("schema.json", `{"type": "string", "examples": [${ID}]}`);
  expect((await team.ask(["echo", "Go", "--schema", schema])).data).toContain(ID);
});

test.for(["json", "toon"])("later steps get them exactly, with contracts in %s", async (format, { box, team }) => {
  team.program("counter", SAYS_IT);
  team.program("echo", "console.log(prompt)");
  flow(box, [
    { id: "count", agent: "counter", prompt: "Count", schema: { type: "object" } },
    { id: "use", after: "count", agent: "echo", prompt: "Id {{steps.count.data.id}} of {{steps.count.data}}" },
  ]);
  const { steps } = await runFlow(box, ["--contract-format", format]);
  const { result } = await team.task(steps[1].task);
  expect(result).toContain(`Id ${ID} of`);
  expect(result).toContain(ANSWER);
});

test("the library gives a BigInt for a long whole number", async ({ box, team }) => {
  team.program("counter", SAYS_IT);
  symlinkSync(CHECKOUT, join(box.folder("shop/node_modules"), "agentbridge"));
  const script = `import { ask } from "agentbridge";
    const { data } = await ask("counter", "Count", { schema: { type: "object" } });
    console.log(typeof data.id, String(data.id), typeof data.price, typeof data.small);`;
  const { stdout } = await box.spawn(process.execPath, [box.write("shop/main.mjs", script)]).ended;
  expect(stdout).toBe(`bigint ${ID} number number\n`);
});

const NUMBERS = `${ID},-${ID},12345678901234567.89,7`;
test.for([
  [
    "yaml",
    `name: flow\nsteps:\n  - { id: a, agent: echo, prompt: Go, retries: 1, schema: { examples: [${NUMBERS}] } }`,
  ],
  [
    "json",
    `{"name":"flow","steps":[{"id":"a","agent":"echo","prompt":"Go","retries":1,"schema":{"examples":[${NUMBERS}]}}]}`,
  ],
  [
    "toon",
    `name: flow\nsteps[1]:\n  - id: a\n    agent: echo\n    prompt: Go\n    retries: 1\n    schema:\n      examples[4]: ${NUMBERS}`,
  ],
])("a schema inside a workflow's %s file keeps its long numbers", async ([format, text], { box, team }) => {
  team.program("echo", "console.log(JSON.stringify(prompt))");
  const { stdout, stderr } = await box.run(["workflow", "run", box.write(`shop/flow.${format}`, text)]);
  expect(stdout, stderr).toContain(`[${NUMBERS}]`);
});
