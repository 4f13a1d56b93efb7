import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { BWRAP } from "../landing/fixtures.js";
import { until } from "../support/scratch.js";
import { Checkout } from "../worktree/repository.js";
import { test as base, taskIn } from "./fixtures.js";
import { claude } from "./hosts/claude.js";
import { codex } from "./hosts/codex.js";
import { modulesOf } from "./hosts/pinned.js";

const TESTS = ["node_modules/.bin/tape", "test/*.js"];

/** `shop` is a checkout of minimist. Its tests are the project's check, and bubblewrap is there to confine them. */
const test = base.extend({
  shop: async ({ box, rig: _ }, use) => {
    symlinkSync(which.sync("git"), join(box.bin, "git"));
    symlinkSync(BWRAP, join(box.bin, "bwrap"));
    const copy = { recursive: true, verbatimSymlinks: true };
    cpSync(join(modulesOf("minimist"), "minimist"), box.project, copy);
    cpSync(modulesOf("tape"), join(box.project, "node_modules"), copy);
    if (box.user) box.giveTo(box.user);
    await box.json(["project", "set", "--check", TESTS.join(" ")]);
    await use(new Checkout(box, box.project).init().commit({ ".gitignore": "node_modules\n" }));
  },
});

const NUMBERS = "function isNumber(x) {";
const BINARY = "\tif ((/^0b[01]+$/i).test(x)) { return true; }";
const OCTAL = "\tif ((/^0o[0-7]+$/i).test(x)) { return true; }";
const OPTIONS = "\tif (!opts) { opts = {}; }";
const SPLIT = "\tif (typeof args === 'string') { args = args.split(' '); }";
const guardFor = (...keys) =>
  `\treturn (key === 'constructor' && typeof obj[key] === 'function')${keys.map((key) => ` || key === '${key}'`).join("")};`;

/** Unless the person runs it, it passes only where the checkout cannot be written. So every pass shows that the check was confined. */
const confinementTest = (checkout) => `require('tape')('the check is confined', function (t) {
  if (!process.env.PERSON) t.throws(function () { require('fs').writeFileSync(${JSON.stringify(join(checkout, "escaped"))}, ''); });
  t.end();
});\n`;

/** Adds a line to the library after another, and a test that `args` then give `expected`. */
async function addFeature(turn, name, [after, line], args, expected) {
  await turn.use(codex.editCall("index.js", after, `${after}\n${line}`));
  const assertion = `t.deepEqual(require('../')(${JSON.stringify(args)}), ${JSON.stringify(expected)});`;
  await turn.use(
    codex.writeCall(`test/${name}.js`, `require('tape')('${name}', function (t) { ${assertion} t.end(); });`),
  );
}

async function handIn(turn, id) {
  await turn.mcp("bridge_done", { task_id: id, result: "All tests pass" });
  await turn.end();
}

test("claude hands four pieces of a library to codex, and all land around the person's edits", async ({
  box,
  rig,
  shop,
}) => {
  const runTests = () => box.spawn(join(box.project, TESTS[0]), TESTS.slice(1), { env: { PERSON: "1" } }).ended;
  const edit = (file, from, to) => shop.write({ [file]: shop.read(file).replace(from, to) });
  const original = shop.read("index.js");
  edit("README.md", "# minimist", "# minimist, my fork").git("add", "README.md");
  shop.write({ "test/confined.js": confinementTest(box.project) });
  const gitState = shop.gitState();
  for (const name of ["claude", "codex"]) await rig.wire(name);
  codex.waitForServer(box);

  const lead = await rig.start("claude", "Have Codex add these four features.");
  const ids = [];
  for (const subject of ["Read binary numbers", "Take a string", "Read octal numbers", "Refuse the key prototype"])
    ids.push(taskIn(await lead.mcp("bridge_send", { to: "codex", subject })));
  const [binaryId, stringId, octalId, guardId] = ids;

  // No model has answered yet, so all four are under way at once.
  const turns = await Promise.all(ids.map((id) => rig.woken("codex", id)));
  const [binary, string, octal, guard] = turns;
  await Promise.all(turns.map((turn, index) => turn.mcp("bridge_claim", { task_id: ids[index] })));
  edit("index.js", "'use strict';\n", "'use strict';\n// The person was here.\n");
  await Promise.all([
    addFeature(binary, "binary", [NUMBERS, BINARY], ["-n", "0b11"], { _: [], n: 3 }),
    addFeature(string, "string", [OPTIONS, SPLIT], "-n 1", { _: [], n: 1 }),
    addFeature(octal, "octal", [NUMBERS, OCTAL], ["-n", "0o17"], { _: [], n: 15 }),
    guard.use(codex.editCall("index.js", guardFor("__proto__"), guardFor("prototype"))),
  ]);
  const own = await string.shell(`cat README.md index.js; git status --short; ${TESTS[0]} '${TESTS[1]}'`);
  for (const words of ["my fork", SPLIT, "?? test/string.js", "# ok"]) expect(own).toContain(words);
  for (const words of [BINARY, "The person was here"]) expect(own).not.toContain(words);
  expect(shop.read("index.js").replace("// The person was here.\n", "")).toBe(original);

  await until(() => rig.events("landing.warned").length === 2, { timeout: 90_000 });
  for (const [turn, other] of [
    [binary, octalId],
    [octal, binaryId],
  ]) {
    await turn.shell("cat LICENSE");
    expect(turn.transcript).toMatch(new RegExp(`its edits conflict .*index\\.js.*, with task ${other} of codex`));
  }
  expect(await octal.mcp("bridge_diff", { task_id: binaryId })).toContain(`+${BINARY}`);
  expect(await binary.shell(`agentbridge diff ${octalId}`)).toContain(`+${OCTAL}`);

  await Promise.all([handIn(binary, binaryId), handIn(string, stringId), handIn(guard, guardId)]);
  for (const id of [binaryId, stringId]) expect(await box.json(`wait ${id}`)).toMatchObject({ status: "completed" });
  edit("index.js", /$/, "// And here, between two landings.\n");
  await handIn(octal, octalId);

  const [resolver, mender] = await Promise.all([octalId, guardId].map((id) => rig.woken("codex", id)));
  expect([resolver.conversation, mender.conversation]).toEqual([octal.conversation, guard.conversation]);
  expect(resolver.heard).toContain(`conflicts in "index.js" with tasks ${binaryId}, ${stringId},`);
  expect(mender.heard).toContain("not ok");
  for (const words of [OCTAL, "<<<<<<<", guardFor("prototype")]) expect(shop.read("index.js")).not.toContain(words);

  await resolver.mcp("bridge_claim", { task_id: octalId });
  const [conflict] = /^<{7} [\s\S]*^>{7} .*/m.exec(await resolver.shell("cat index.js"));
  expect(conflict).toContain(`${BINARY}\n=======\n${OCTAL}`);
  await resolver.use(codex.editCall("index.js", conflict, `${BINARY}\n${OCTAL}`));
  await mender.mcp("bridge_claim", { task_id: guardId });
  await mender.use(codex.editCall("index.js", guardFor("prototype"), guardFor("__proto__", "prototype")));
  await Promise.all([handIn(resolver, octalId), handIn(mender, guardId)]);

  const tasks = [];
  for (const id of ids) tasks.push(await box.json(`wait ${id}`));
  expect(tasks).toMatchObject(ids.map(() => ({ status: "completed", landing: { check: { result: "passed" } } })));
  const countOf = (kind) => tasks.map(({ thread }) => thread.filter((entry) => entry.kind === kind).length);
  expect(countOf("return")).toEqual([0, 0, 1, 1]);
  expect(countOf("overlap")).toEqual([1, 0, 1, 0]);
  expect(await lead.mcp("bridge_wait", { task_id: octalId })).toContain("as uncommitted edits in the checkout");
  await lead.end();

  const landed = `${original}// And here, between two landings.\n`
    .replace("'use strict';\n", "'use strict';\n// The person was here.\n")
    .replace(NUMBERS, () => [NUMBERS, BINARY, OCTAL].join("\n"))
    .replace(OPTIONS, `${OPTIONS}\n${SPLIT}`)
    .replace(guardFor("__proto__"), guardFor("__proto__", "prototype"));
  expect(shop.read("index.js")).toBe(landed);
  expect(shop.gitState()).toEqual(gitState);
  expect(shop.git("status", "--porcelain").trimEnd().split("\n")).toEqual([
    "M  README.md",
    " M index.js",
    ...["binary", "confined", "octal", "string"].map((name) => `?? test/${name}.js`),
  ]);
  expect(await runTests()).toMatchObject({ code: 0, stdout: expect.stringContaining("# pass  156") });

  const { "test/string.js": _, "index.js": index, ...others } = shop.files();
  await box.json(`undo ${stringId}`);
  expect(shop.files()).toEqual({ ...others, "index.js": index.replace(`${SPLIT}\n`, "") });
  expect(await runTests()).toMatchObject({ code: 0, stdout: expect.stringContaining("# pass  155") });
});

test("codex reads a change that has been handed in from a sandbox that can write nothing", async ({
  box,
  rig,
  shop,
}) => {
  await box.json("send --to gemini --subject Six --no-wake");
  await box.json("claim 1 --as gemini");
  const turn = await rig.ask("codex", ["codex", "Look at task 1", "--permissions", "read-only"]);
  shop.write({ "six.txt": "6\n" });
  await until(async () => (await box.json("diff 1")).files.length > 0);
  expect(await turn.shell("agentbridge diff 1")).toContain("use the MCP tool bridge_diff");
  await box.json("done 1 --as gemini");
  await box.json("wait 1");
  expect(await turn.shell("agentbridge diff 1")).toContain("+6");
  await turn.finish();
});

test("claude edits its task's worktree, cannot edit the checkout, and hands in from its shell", async ({
  box,
  rig,
  shop,
}) => {
  const { id } = await box.json("send --to claude --subject Six");
  const turn = await rig.woken("claude");
  expect(await turn.shell(`agentbridge claim ${id}`)).toContain("Claimed task");
  const [, worktree] = /worktree of your own, "(.*?)"/.exec(turn.transcript);
  await turn.use(claude.writeCall(join(worktree, "six.txt")));
  const refused = turn.use(claude.writeCall(join(box.project, "six.txt")));
  await until(() => rig.events("run.asked").length > 0);
  await box.json(["deny", id]);
  await refused;
  expect([new Checkout(box, worktree).read("six.txt"), shop.read("six.txt")]).toEqual(["6", undefined]);
  await turn.shell(`agentbridge done ${id} --result Written`);
  await turn.end();
  const task = await box.json(`wait ${id}`);
  expect(task).toMatchObject({
    status: "completed",
    changedFiles: ["six.txt"],
    landing: { check: { result: "passed" } },
  });
  expect(shop.read("six.txt")).toBe("6");
});
