import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { test as base } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT, Scratch } from "../support/scratch.js";
import { startServer } from "../support/server.js";

const IMPORT = 'import { object, text, whole } from "../../results/schema.ts";\n';
const GREET = `verb({
  name: "greet",
  summary: "Say hello to somebody",
  args: {
    name: arg.text("who is greeted", { isRequired: true }),
    howOften: arg.number("once by default", { least: 1, most: 3, isWhole: true, default: 1 }),
  },
  words: ["name"],
  result: object({ greeting: text, times: whole }),
  cli: { heading: "Team", examples: ["greet codex"] },
  mcp: { name: "bridge_greet", toolsets: ["team"], description: "Say hello." },
  http: { at: "POST /api/agents/{name}/greet" },
  library: "greet",
  run: async (_, { name, howOften }) => ({
    parts: [\`Hello, \${name}! \`.repeat(howOften).trim()],
    json: () => ({ greeting: \`Hello, \${name}\`, times: howOften }),
  }),
}),`;

const VERB = [
  ["features/care/verbs.ts", "", IMPORT],
  ["features/care/verbs.ts", "CARE_VERBS = [", GREET],
];

const SHELVE = [
  [
    "board/model/lifecycle.ts",
    "export const TRANSITIONS = {",
    'shelve: { who: "sender", from: ["pending"], to: () => "canceled", done: "shelved", needs: ["id"] },',
  ],
  ["board/tasks/effects.ts", "Record<StoredAction, Effect> = {", "shelve: { apply: letGo, tell: () => [] },"],
  [
    "board/tasks/action-wording.ts",
    "Record<StoredAction, Deed> = {",
    'shelve: { deed: "shelved", entry: "shelved it", button: { label: "Shelve", outcome: "is shelved" } },',
  ],
  [
    "features/tasks/verbs.ts",
    "Record<Action, Step> = {",
    'shelve: { summary: "Put a task aside", args: body("why"), examples: ["shelve 12"], tool: UPDATE_TOOL },',
  ],
];

const TICKET = [
  ["board/model/task-details.ts", "export const DETAILS = {", "ticket: maybeText,"],
  ["features/tasks/verbs.ts", "    ...ORDERING_ARGS,", 'ticket: arg.text("its number in the tracker"),'],
  ["features/tasks/send.ts", "extends OptionsRequest, TermsRequest {", "ticket?: string;"],
  ["features/tasks/send.ts", "const details = {", 'ticket: checkLabel(request.ticket, "ticket"),'],
  ["results/common.ts", "PLAIN_DETAILS = {", "ticket: maybe,"],
  ["features/tasks/task-replies.ts", "const optional = {", "Ticket: task.ticket && quoted(task.ticket),"],
];

/** `test`, with a build that has all three additions as `dist`. None of them helps another, and a build takes long. */
const test = base.extend({
  dist: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads the pattern to find a fixture's dependencies
    async ({}, use) => {
      const builder = new Scratch();
      try {
        await use(await buildWith(builder, [...VERB, ...SHELVE, ...TICKET]));
      } finally {
        builder.remove();
      }
    },
    { scope: "file" },
  ],
});

/** A copy of the checkout, built after some edits. Each is a file under `src/`, a text in it, and what is to follow that. */
async function buildWith(box, edits) {
  const copy = box.folder("checkout");
  for (const name of ["src", "scripts", "templates", "hooks", "plugin", "package.json", "tsconfig.json"])
    cpSync(join(CHECKOUT, name), join(copy, name), { recursive: true });
  symlinkSync(join(CHECKOUT, "node_modules"), join(copy, "node_modules"), "junction");
  for (const [file, place, added] of edits) {
    const path = join(copy, "src", file);
    const source = readFileSync(path, "utf8");
    expect(source).toContain(place);
    writeFileSync(
      path,
      source.replace(place, () => place + added),
    );
  }
  const tsc = join(CHECKOUT, "node_modules", "typescript", "bin", "tsc");
  expect(await box.spawn(process.execPath, [tsc], { cwd: copy }).ended).toMatchObject({ code: 0, stdout: "" });
  expect(await box.spawn(process.execPath, ["scripts/build.js"], { cwd: copy }).ended).toMatchObject({
    code: 0,
    stderr: "",
  });
  return join(copy, "dist");
}

test("a verb that is added to one file is on every face", async ({ dist }) => {
  const box = new Scratch({ program: join(dist, "agentbridge.cjs") });
  onTestFinished(() => box.remove());
  const twice = { greeting: "Hello, pi", times: 2 };

  expect((await box.run("help team")).stdout).toMatch(/^ {2}greet +Say hello to somebody$/m);
  expect((await box.run("greet --help")).stdout).toMatch(/--how-often <n> +once by default/);
  expect((await box.run("complete -- greet --how")).stdout).toContain("--how-often");
  expect(await box.json("greet pi --how-often 2")).toEqual(twice);
  expect(await box.run("greet pi --how-often 4")).toMatchObject({ code: 2, stderr: expect.stringContaining("1 to 3") });

  const { client, call } = await connectMcp(box, { args: ["--toolsets", "team"] });
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "bridge_greet");
  expect(inputSchema).toMatchObject({ required: ["name"], properties: { how_often: { maximum: 3 } } });
  expect((await call("bridge_greet", { name: "pi", how_often: 2 })).text).toBe("Hello, pi! Hello, pi!");
  await client.close();

  const server = await startServer(box);
  const { paths, components } = await server.json("GET /api/openapi.json");
  const { requestBody, operationId } = paths["/api/agents/{name}/greet"].post;
  expect(requestBody.content["application/json"].schema.properties).toMatchObject({ howOften: { maximum: 3 } });
  expect(components.schemas[`${operationId}Reply`].required).toEqual(["greeting", "times"]);
  expect(await server.json("POST /api/agents/pi/greet", { howOften: 2 })).toEqual(twice);
  await server.stop();

  const types = readFileSync(join(dist, "index.d.cts"), "utf8").replace(/\s+/g, " ");
  expect(types).toContain(
    "greet(name: string, options?: GreetOptions): Promise<{ greeting: string; times: number; }>;",
  );
  expect(types).toContain("interface GreetOptions { /** once by default */ howOften?: number; }");
  const program = `require(${JSON.stringify(join(dist, "index.cjs"))}).openBoard().greet("pi", { howOften: 2 }).then((json) => console.log(JSON.stringify(json)))`;
  expect(JSON.parse((await box.spawn(process.execPath, ["-e", program]).ended).stdout)).toEqual(twice);
});

test("a step of the lifecycle takes four files, and a field of a task five", async ({ dist }) => {
  expect([SHELVE, TICKET].map((edits) => new Set(edits.map(([file]) => file)).size)).toEqual([4, 5]);
  const box = new Scratch({ program: join(dist, "agentbridge.cjs") });
  onTestFinished(() => box.remove());

  for (const ticket of ["A-1", "A-2", "A-3"]) await box.json(`send --as claude --subject Later --ticket ${ticket}`);
  expect((await box.run("show 1")).stdout).toMatch(/Ticket:? +"A-1"/);
  expect((await box.run("export -")).stdout).toContain('"A-1"');
  expect(await box.json("shelve 1 --body Someday")).toMatchObject({
    status: "canceled",
    ticket: "A-1",
    thread: [{ kind: "shelve", body: "Someday" }],
  });
  expect((await box.run("activity")).stdout).toContain("shelved");
  expect(await box.run("shelve 1")).toMatchObject({ code: 4, stderr: expect.stringContaining("cannot be shelved") });

  const { client, call } = await connectMcp(box, { args: ["--as", "claude"] });
  expect((await call("bridge_update", { action: "shelve", task_id: "2" })).text).toContain("Task 2 is canceled");
  await client.close();
  const server = await startServer(box);
  expect(await server.json("POST /api/tasks/3/shelve", {})).toMatchObject({ status: "canceled", ticket: "A-3" });
  await server.stop();
  const types = readFileSync(join(dist, "index.d.cts"), "utf8");
  for (const words of ['"shelve"', "ticket: string | null"]) expect(types).toContain(words);
});
