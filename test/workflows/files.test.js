import { dirname, join } from "node:path";
import { encode } from "@toon-format/toon";
import { expect } from "vitest";
import { stringify } from "yaml";
import * as z from "zod";
import { SPEC } from "../../src/workflows/spec.ts";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT } from "../support/scratch.js";
import { test } from "../support/team.js";
import { flow, READER, runFlow } from "./support.js";

const FIRST = "name: flow\nsteps:\n  - { id: a, agent: echo, prompt: Go }\n";
const BOMB = Array.from(
  { length: 9 },
  (_, level) => `a${level}: &a${level} [${level ? Array(9).fill(`*a${level - 1}`) : "x"}]`,
);
const judged = (rest = "") =>
  `  - { id: b, agent: echo, prompt: Go, schema: { properties: { notes: { items: { properties: { file: {} } } } } }${rest} }`;
const MISTAKES = [
  ["  - { id: b, agent: echo, prompt: Go, schema: b.json }\noutput: '{{steps.b.data.okk}}'", 5, /Did you mean ok/],
  [`${judged()}\noutput: '{{steps.b.data.notes.0.fiel}}'`, 5, /schema of b has no "fiel". Did you mean file/],
  [judged(", loop: { to: b, max: 1, until: { ok: true } }"), 4, /cannot be met.*no "ok". It has "notes"/],
  ["  - { id: b, after: c, run: [x] }\n  - { id: c, after: b, run: [x] }", 4, /wait for each other: b → c → b/],
  ["  - id: b\n    agent: echo\n    promt: Go", 6, /"promt" is not a key here. Did you mean prompt/],
  ["  - id: b\n    prompt: Go\n    agent: codx", 6, /Did you mean codex/],
  ["  - id: b\n    agent: echo\n    prompt: '{{steps.a.reslt}}'", 6, /not known. Did you mean steps.a.result/],
  ["  - { id: b, agent: echo, prompt: '{{steps.a.result}}' }", 4, /add a to the after of b/],
  ["  - { id: b, after: a, run: [echo, '{{steps.a.result}}'] }", 4, /may stand only in prompt/],
  ["  - { id: b, run: npm test }", 4, /list of arguments/],
  ["  - id: b\n    agent: echo\n    prompt: {{task}}", 6, /needs quotes/],
  ["  - id: b\r    prompt:", 5, /prompt: it is missing, or has no value/],
  ["  - { id: b, run: [npm test] }", 4, /no shell splits it/],
  ["  - { id: b, run: [x], when: '{{task}} == prod' }", 4, /compares nothing/],
  ["  - { id: a, run: [x] }", 4, /two steps have the id a/],
  ["  - { id: b, after: z, run: [x] }", 4, /no step z/],
  ["  - { id: b, run: [x], prompt: Go }", 4, /exactly one of/],
  ["  - { id: b, run: [x], loop: { to: a, max: 1 } }", 4, /not among the steps before it/],
  ["  - { id: b, after: a, run: [x], loop: { to: a, max: 99 } }", 4, /from 0 to 50/],
  ["  - { id: b, agent: echo, prompt: Go, effort: high }", 4, /does not support --effort/],
  ["  - { id: b, agent: echo, prompt: Go, deliver: true, model: m }", 4, /cannot have model/],
  ["  - id: b\n\tprompt: Go", 5, /not valid YAML/],
  [BOMB.join("\n"), 5, /aliases/],
];

test("each mistake is reported with its file and line, before anything starts", async ({ box, team }) => {
  team.agent("echo", [[]], READER);
  box.write("shop/b.json", '{ "properties": { "ok": {} } }');
  for (const [rest, line, words] of MISTAKES) {
    const file = box.write(join(box.project, "flow.yaml"), `${FIRST}${rest}\n`);
    const { exitCode, error } = await runFlow(box, ["--task", "Go"]);
    expect([exitCode, error.message], rest).toEqual([2, expect.stringContaining(`${file}, line ${line}: `)]);
    expect(error.message).toMatch(words);
  }
  expect([team.launches, team.commits]).toEqual([[], []]);
});

test("a path into data is accepted wherever the schema leaves room for it", async ({ box, team }) => {
  team.agent("echo", [[]], READER);
  const some = { properties: { a: {} } };
  const properties = { open: { ...some, additionalProperties: true }, either: { ...some, anyOf: [{}] }, free: {} };
  const schema = { properties: { ...properties, list: { items: some } }, required: ["unlisted"] };
  const paths = ["open.b", "either.b", "free.b.c", "list.0.a", "list.length", "unlisted"];
  const output = paths.map((path) => `{{steps.a.data.${path}}}`).join();
  flow(box, [{ id: "a", agent: "echo", prompt: "Go", schema }], { output });
  expect((await runFlow(box, ["--dry-run"])).exitCode).toBe(0);
});

test("an argument keeps its spelling, or is refused", async ({ box }) => {
  box.write(
    "shop/flow.yaml",
    'name: x\ninputs: { v: { default: 2.0 } }\nsteps: [{ id: a, run: [git, 1.10, 007, 0x10, 12e4567, ~, "{{inputs.v}}"] }]',
  );
  expect((await runFlow(box, ["--dry-run"])).steps[0].command).toEqual([
    "git",
    "1.10",
    "007",
    "0x10",
    "12e4567",
    "~",
    "2.0",
  ]);
  box.write("shop/flow.json", '{ "name": "x", "steps": [{ "id": "a", "run": ["git", 1.10] }] }');
  expect((await box.run("workflow run flow.json")).stderr).toContain("put it in quotes");
});

test("inputs, the task and the limits are checked", async ({ box }) => {
  expect((await box.run("workflow show 1 --detach")).stderr).toContain("workflow show has no option --detach");
  flow(box, [{ id: "a", run: ["node", "{{task}}", "{{inputs.area}}"] }], { inputs: { area: null } });
  const refusal = async (...flags) => (await runFlow(box, flags)).error.message;
  expect(await refusal("--task", "x")).toContain("needs the input area");
  expect(await refusal("--input", "area=x")).toContain("needs a task");
  expect(await refusal("--input", "aera=x")).toContain("Did you mean area");
  flow(
    box,
    Array.from({ length: 2001 }, (_, index) => ({ id: `s${index}`, run: ["x"] })),
  );
  expect(await refusal()).toContain("at most 2,000 steps");
  box.write(join(box.project, "flow.yaml"), `${FIRST}#${"x".repeat(2 ** 20)}`);
  expect(await refusal()).toContain("at most 1 MiB");
});

test("YAML, JSON and TOON give the same steps, and name the same wrong line", async ({ box, team }) => {
  team.agent("echo", [[]], READER);
  const specOf = (key) => ({
    name: "Größe: 漢",
    steps: [
      { id: "a", agent: "echo", prompt: "Go" },
      { id: "b", [key]: ["a"], run: ["npm", "test"] },
    ],
  });
  const formats = { yaml: stringify, toon: encode, json: (spec) => `// Mine\n${JSON.stringify(spec, null, 2)}` };
  for (const [extension, write] of Object.entries(formats)) {
    const dryRun = async (text) => {
      const file = box.write(`flow.${extension}`, `\ufeff${text.replaceAll("\n", "\r\n")}`);
      return JSON.parse((await box.run(["workflow", "run", file, "--dry-run", "--json"])).stdout);
    };
    expect((await dryRun(write(specOf("after")))).steps).toMatchObject([
      { agent: "echo" },
      { after: ["a"], command: ["npm", "test"] },
    ]);
    const wrong = write(specOf("aftr"));
    const line = wrong.split("\n").findIndex((text) => text.includes("aftr")) + 1;
    expect((await dryRun(wrong)).error.message, extension).toContain(`line ${line}: "aftr"`);
  }
  expect(team.commits).toEqual([]);
});

test("a route decides, else the default, else the one agent that fits, else the candidates are listed", async ({
  box,
  team,
}) => {
  team.host("claude", [[]]);
  team.host("codex", [[]]);
  team.program("echo", 'console.log("Routed")');
  const routes = (value) => box.write(join(dirname(box.config), "route-config.json"), JSON.stringify(value));
  const chosen = async (step) => {
    flow(box, [{ id: "a", prompt: "Go", ...step }]);
    const { steps, error } = await runFlow(box, ["--dry-run"]);
    return steps?.[0].agent ?? error.message;
  };
  expect(await chosen({ phase: "plan" })).toMatch(/line 3.*Several agents fit the phase "plan": claude, codex, echo/);
  expect((await box.run(["pipeline", "Go", "--dry-run"])).stderr).toMatch(
    /^[^/]*Several agents fit.*\n.*`--planner AGENT --implementer AGENT --reviewer AGENT`/,
  );
  expect((await box.run("workflow run review --task Go --dry-run")).stderr).toContain(
    "`--input implementer=AGENT --input reviewer=AGENT`",
  );
  expect(await chosen({ needs: ["sandbox", "structured output"] })).toBe("codex");
  expect(await chosen({ needs: ["sandbox"], maxCost: 1 })).toMatch(
    /No installed agent fits.*claude lacks sandbox.*--max-cost/,
  );
  routes({ defaultProvider: "echo", routes: [{ phase: "Review", provider: "claude", reasoningEffort: "huge" }] });
  expect([await chosen({ phase: "plan" }), await chosen({ needs: ["sandbox"] })]).toEqual(["echo", "codex"]);
  expect(await chosen({ phase: "review" })).toContain("claude has no effort named huge");

  const { client, call } = await connectMcp(box, { args: ["--toolsets", "runs"] });
  expect((await call("run_agent", { phase: "plan", prompt: "Go" })).text).toContain("echo answered:\n> Routed");
  expect((await call("run_agent", { needs: ["images"], prompt: "Go" })).text).toContain(
    "Several agents fit: claude, codex",
  );
  await client.close();
  routes({ routes: [{ phase: "plan", agent: "echo" }] });
  expect(await chosen({ phase: "plan" })).toContain("route-config.json is wrong at routes.0");
});

test("a repository cannot put its own file behind a built-in name", async ({ box }) => {
  for (const name of ["fix", "ours"]) box.write(`shop/.agentbridge/workflows/${name}.yaml`, FIRST);
  const { available } = await box.json("workflow list");
  expect(available.map(({ name, scope }) => `${name} ${scope}`)).toEqual([
    ...["contribute", "ensemble", "fix", "pipeline", "review"].map((name) => `${name} built-in`),
    "ours project",
  ]);
});

test("the published JSON Schema is what the program checks", async () => {
  const { default: published } = await import(join(CHECKOUT, "templates", "workflow.schema.json"));
  expect(published, "Run `node scripts/workflow-schema.js`").toEqual(z.toJSONSchema(SPEC));
});
