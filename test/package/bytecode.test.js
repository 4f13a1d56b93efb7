import { chmodSync, existsSync, readdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";

/** Runs `status`, and returns the bundles that it had to compile. */
async function compiledBy(box, program, env) {
  const spy = `const vm = require("node:vm");
    vm.Script = class extends vm.Script {
      constructor(source, options) {
        super(source, options);
        if (this.cachedDataRejected !== false) console.error(options.filename.split("/").at(-1));
      }
    };
    require(process.argv.splice(1, 2, "agentbridge")[1]);`;
  const args = [box.write("spy.cjs", spy), program, "status"];
  const { code, stderr } = await box.spawn(process.execPath, args, { env }).ended;
  expect(code, stderr).toBe(0);
  return stderr.split("\n").filter(Boolean);
}

const cachesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".cache"))
    .map((name) => join(folder, name));

test.for([
  ["missing", (file) => rmSync(file)],
  ["cut short", (file) => truncateSync(file, 100)],
])("bytecode that is %s costs one compilation, and is made again", async ([, damage], { box }) => {
  const program = box.copyOfPackage("package");
  for (const file of cachesIn(dirname(program))) damage(file);
  expect(await compiledBy(box, program)).toContain("core.js");
  expect(await compiledBy(box, program)).toEqual([]);
});

test("a process with other V8 flags leaves the bytecode to the others", async ({ box }) => {
  const program = box.copyOfPackage("package");
  await compiledBy(box, program, { NODE_OPTIONS: "--max-old-space-size=500" });
  expect(await compiledBy(box, program)).toEqual([]);
});

test("a package that cannot be written has its bytecode beside the settings, never on the board", async ({ box }) => {
  const program = box.copyOfPackage("package");
  rmSync(join(dirname(program), "bytecode"), { recursive: true, force: true });
  box.configure({});
  if (process.getuid() === 0) box.giveTo({ uid: 65534, gid: 65534 });
  const { mode } = statSync(dirname(program));
  chmodSync(dirname(program), 0o555);
  const [first, second] = [await compiledBy(box, program), await compiledBy(box, program)];
  chmodSync(dirname(program), mode);
  expect([first, second]).toEqual([expect.arrayContaining(["core.js"]), []]);
  expect(cachesIn(dirname(box.config))).toHaveLength(first.length);
  expect(existsSync(box.data) ? cachesIn(box.data) : []).toEqual([]);
});

test("a Node that lacks what we need is refused by name", async ({ box }) => {
  const old = box.write("old.cjs", "delete process.getBuiltinModule;");
  const { code, stderr } = await box.spawn(process.execPath, ["--require", old, box.program, "status"]).ended;
  expect([code, stderr]).toEqual([
    126,
    expect.stringMatching(/^agentbridge cannot run on Node .* 22\.3 or later\.\n$/),
  ]);
});
