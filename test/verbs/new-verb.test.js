import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { test } from "../support/fixtures.js";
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

/** A copy of the checkout, built after one file of it has been changed. */
async function buildWithGreet(box) {
  const copy = box.folder("checkout");
  for (const name of ["src", "scripts", "templates", "hooks", "plugin", "package.json", "tsconfig.json"])
    cpSync(join(CHECKOUT, name), join(copy, name), { recursive: true });
  symlinkSync(join(CHECKOUT, "node_modules"), join(copy, "node_modules"), "junction");
  const table = join(copy, "src", "features", "care", "verbs.ts");
  writeFileSync(table, IMPORT + readFileSync(table, "utf8").replace("CARE_VERBS = [", (start) => start + GREET));
  expect(await box.spawn(process.execPath, ["scripts/build.js"], { cwd: copy }).ended).toMatchObject({
    code: 0,
    stderr: "",
  });
  return join(copy, "dist");
}

test("a verb that is added to one file is on every face", async ({ box: builder }) => {
  const dist = await buildWithGreet(builder);
  const box = new Scratch({ program: join(dist, "agentbridge.cjs") });
  onTestFinished(() => box.remove());
  const twice = { greeting: "Hello, pi", times: 2 };

  expect((await box.run("--help")).stdout).toMatch(/^ {2}greet +Say hello to somebody$/m);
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
