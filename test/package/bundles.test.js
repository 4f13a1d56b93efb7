import { isAscii } from "node:buffer";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";

const DIST = new URL("../../dist/", import.meta.url);
const OWN = readdirSync(new URL("bytecode", DIST)).find((name) => name.includes(`-${process.version}-`));
const read = (name, encoding) => readFileSync(new URL(name, DIST), encoding);

test("every bundle is ASCII, since the program reads them as Latin-1", () => {
  const bundles = readdirSync(DIST).filter((name) => name.endsWith("js"));
  expect(bundles.length).toBeGreaterThan(1);
  expect(bundles.filter((name) => !isAscii(read(name)))).toEqual([]);
});

// `raw-log` is rehearsed last of those with bytecode of their own, so it shows a rehearsal that has stopped early.
test.for(["status", "send", "hook", "raw-log"])(
  "V8 accepts the bytecode of %s, and the rehearsal has added to it",
  (command) => {
    const cachedData = read(`bytecode/${OWN}/core.js.${command}.cache`);
    const unrehearsed = new Script(`${read("core.js", "latin1")} `).createCachedData();
    expect(cachedData.length).toBeGreaterThan(1.5 * unrehearsed.length);
    expect(new Script(read("core.js", "latin1"), { cachedData }).cachedDataRejected).toBe(false);
  },
);

test("a process refuses a bundle of another build, as an upgrade would leave it", async ({ box }) => {
  box.program = box.copyOfPackage("package");
  writeFileSync(join(box.program, "..", "runs.js"), `${read("runs.js", "latin1")}0`);
  const { code, stderr } = await box.spawn(process.execPath, [box.program, "ask", "codex", "Why?"]).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining("upgraded while this process ran. Start it again.")]);
});

test.skipIf(process.platform === "win32")(
  "a process outlives an upgrade, with the bundles that it started with",
  async ({ box }) => {
    const cwd = join(box.copyOfPackage("package"), "..");
    const script = `let load;
    const { prototype } = vm.Script, { runInThisContext } = prototype;
    prototype.runInThisContext = function () {
      return (...args) => ((load = args[1]), runInThisContext.call(this)(...args));
    };
    require("./index.cjs");
    fs.rmSync("team.js");
    fs.writeFileSync("team.js", "of another build");
    load("./team.js#none");`;
    expect(await box.spawn(process.execPath, ["-e", script], { cwd }).ended).toMatchObject({ code: 0, stderr: "" });
  },
);
