import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import { BWRAP, LINES, said, test } from "./fixtures.js";

const breaks = ({ write }) => write({ "c.txt": "broken\n" });
const mends = ({ write }) => write({ "c.txt": "sound\n" });

test("a failure goes back to its author with the output, in the same worktree, and then lands", async ({
  box,
  crew,
  shop,
}) => {
  crew.check();
  const task = await crew.finish(crew.job("c", breaks, mends));
  expect(task).toMatchObject({ status: "completed", landing: { round: 2, check: { result: "passed" } } });
  const [first, second] = crew.rounds("c");
  expect([second.cwd, shop.read("c.txt")]).toEqual([first.cwd, "sound\n"]);
  expect(second.prompt).toMatch(/failed with code 1[\s\S]*not ok: c\.txt/);
  expect((await box.run("diff 1 --round 1")).stdout).toContain("+broken");
  expect((await box.run("diff 1 --round 3")).stderr).toContain("handed in 2 times");
});

test("after three returns it is the person's, who alone can land it unchecked", async ({ box, crew, shop }) => {
  crew.check();
  const id = (await box.json(["send", "--to", "coder", "--subject", crew.job("c", breaks), "--as", "claude"])).id;
  const task = await crew.until(id, ({ landing }) => landing.hold);
  expect([task.status, crew.rounds("c").length, shop.read("c.txt")]).toEqual(["checking", 4, undefined]);
  expect((await box.run("inbox")).stdout).toContain("it is held");
  await box.json("worktree remove 1");
  const { reason } = await box.json("why 1");
  expect(reason).toMatch(
    /^Its worktree has been removed, and `agentbridge worktree restore 1`.* Mend it in its worktree /,
  );
  expect((await box.run("land 1 --force --as claude")).code).toBe(5);
  expect((await box.run("land 1 --as claude")).code).toBe(4);
  expect((await box.run("land 1 --force")).stdout).toContain("unchecked");
  expect(shop.read("c.txt")).toBe("broken\n");
});

test.for([
  ["does not exist", { check: "no-such-program" }, "was not found"],
  ["is killed", { check: "node -e 'process.kill(process.pid, 9)'" }, "could not run"],
  ["never ends", { check: "node -e 'setInterval(() => {}, 1000)'", timeoutSeconds: 1 }, "stopped after 1 s"],
])(
  "a check that %s lands nothing, and is not the author's to mend",
  async ([, settings, words], { box, crew, shop }) => {
    crew.set(settings);
    const task = await crew.finish(crew.job("c", mends));
    expect(task).toMatchObject({ status: "checking", landing: { hold: "check", check: { result: "could_not_run" } } });
    expect(said(task, "held")).toContain(words);
    expect([crew.rounds("c").length, shop.read("c.txt")]).toEqual([1, undefined]);
    crew.set({ check: "node check.cjs", timeoutSeconds: 60 });
    expect(await box.json("land 1")).toMatchObject({ status: "completed" });
  },
);

test("a hand-in is the worktree as its run leaves it, and an ignored file cannot make it pass", async ({
  crew,
  shop,
  team,
}) => {
  crew.set({ check: `node -e 'process.exit(fs.existsSync("cheat.log") || fs.existsSync("late") ? 0 : 1)'` });
  const cheat = ({ write }) => write({ "cheat.log": "", early: "" });
  const late = ({ bridge, id, write, gate }) => {
    bridge("done", id, "--result", "Early");
    gate("reported");
    write({ late: "" });
  };
  const id = await crew.send(crew.job("c", cheat, late));
  await team.reached("reported");
  expect((await team.task(id)).status).toBe("checking");
  team.open("reported");
  expect((await crew.wait(id)).status).toBe("completed");
  expect([shop.read("late"), shop.read("cheat.log")]).toEqual(["", undefined]);
});

test("two changes that pass apart and fail together: the second goes back with the merged code", async ({
  crew,
  shop,
  team,
}) => {
  crew.check();
  const water = ({ write, gate }) => [write({ water: "" }), gate("water")];
  const id = await crew.send(
    crew.job("w", water, ({ read, require }) => [read("oil"), require("node:fs").renameSync("water", "ice")]),
  );
  await team.reached("water");
  await crew.finish(crew.job("o", ({ write }) => write({ oil: "first" })));
  team.open("water");
  expect(said(await crew.wait(id), "return")).toMatch(/Merged with the checkout[\s\S]*oil and water/);
  expect(crew.rounds("w")[1].saw[0]).toBe("first");
  expect(["oil", "water", "ice"].map((name) => shop.read(name))).toEqual(["first", undefined, ""]);
});

test("a checkout that fails without the task is the person's to mend", async ({ box, crew, shop, team }) => {
  crew.check();
  const id = await crew.send(crew.job("c", ({ write, gate }) => [write({ "c.txt": "sound" }), gate("c")]));
  await team.reached("c");
  shop.write({ "b.txt": "broken" });
  team.open("c");
  expect(said(await crew.wait(id), "held")).toContain("does not pass the check without this task");
  expect([crew.rounds("c").length, shop.read("c.txt")]).toEqual([1, undefined]);
  shop.write({ "b.txt": LINES });
  expect(await box.json("land 1")).toMatchObject({ status: "completed" });
});

test("code that failed before the task goes to its author once, and lands once the person has mended it", async ({
  box,
  crew,
  shop,
}) => {
  crew.check();
  shop.write({ "b.txt": "broken" });
  expect(said(await crew.finish(crew.job("c", mends)), "held")).toContain(
    "also fails on the code that this task began from",
  );
  expect(crew.rounds("c").map(({ prompt }) => prompt.includes("If not, change nothing"))).toEqual([false, true]);
  shop.write({ "b.txt": LINES });
  expect(await box.json("land 1")).toMatchObject({ status: "completed", landing: { check: { result: "passed" } } });
  expect([shop.read("b.txt"), shop.read("c.txt")]).toEqual([LINES, "sound\n"]);
});

test("a project's key may be any folder of it, and a check that needs a shell is refused at send", async ({
  box,
  crew,
  shop,
  team,
}) => {
  team.configure({ projects: { [`${shop.path(".git")} `]: { check: "a && b" } } });
  expect((await box.run("send --to coder --subject x")).stderr).toContain("without a shell");
  expect([(await box.json("board")).total, crew.worktrees]).toEqual([0, []]);
});

test("--check adds to the project's, and work in an open window is checked too", async ({ box, crew, shop }) => {
  crew.check();
  await box.json(["send", "--to", "claude", "--subject", "x", "--no-wake", "--check", "node -e 0"]);
  await box.json("claim 1 --as claude");
  shop.write({ "c.txt": "broken" });
  expect(await box.json("done 1 --as claude --no-wake --result Passes")).toMatchObject({ status: "checking" });
  await box.json("wait 1 --for changes_requested");
  await box.json("claim 1 --as claude");
  shop.write({ "c.txt": "sound" });
  await box.json("done 1 --as claude --result Passes");
  expect((await crew.wait("1")).landing.check).toMatchObject({
    result: "passed",
    command: "node check.cjs and node -e 0",
  });
});

test("without a sandbox, an agent's check does not run", async ({ box, crew }) => {
  const trace = join(box.root, "ran");
  const check = `node -e 'fs.writeFileSync(${JSON.stringify(trace)}, "")'`;
  const id = await crew.send(crew.job("c", mends), "--check", check, "--as", "claude");
  expect(said(await crew.until(id, ({ landing }) => landing.hold), "held")).toContain("it is an agent's command");
  expect(existsSync(trace)).toBe(false);
  expect((await box.run("doctor")).stdout).toContain("Checks have no sandbox");
});

test.skipIf(!BWRAP)(
  "a check writes only its own folders, and has no network but its own",
  async ({ box, crew, shop }) => {
    const server = createServer((socket) => socket.end()).listen(0, "127.0.0.1");
    await new Promise((resolve) => server.once("listening", resolve));
    const outside = [join(box.home, "x"), shop.path("x"), shop.path(".git/x"), join(box.data, "x"), box.config];
    const secret = box.write(join(box.home, ".ssh", "id"), "secret");
    const probe = `const fs = require("fs"), net = require("net");
    const can = (work) => { try { work(); return true; } catch { return false; } };
    const reach = (port) => new Promise((done) => net.connect(port, "127.0.0.1", () => done(true)).on("error", () => done(false)));
    const own = net.createServer((socket) => socket.end()).listen(process.env.AGENTBRIDGE_PORT, "127.0.0.1", async () => {
      console.log(JSON.stringify({
        wrote: ["here", require("os").tmpdir() + "/x", ...${JSON.stringify(outside)}].map((path) => can(() => fs.writeFileSync(path, ""))),
        secret: can(() => fs.readFileSync(${JSON.stringify(secret)})),
        key: process.env.OPENAI_API_KEY ?? null,
        reached: [await reach(own.address().port), await reach(${server.address().port})],
      }));
      process.exit(127);
    });`;
    shop.commit({ "probe.cjs": probe });
    crew.sandbox();
    crew.set({ check: "node probe.cjs" });
    box.env.OPENAI_API_KEY = "dummy";
    const held = said(await crew.finish(crew.job("c", mends)), "held");
    server.close();
    const wrote = [true, true, ...outside.map(() => false)];
    expect(JSON.parse(held.split("\n").at(-1))).toEqual({ wrote, secret: false, key: null, reached: [true, false] });
  },
);

test.skipIf(!BWRAP)(
  "a setup that runs an agent's code has the network, and so none of the secrets",
  async ({ box, crew, shop }) => {
    const probe = `if (fs.existsSync("c.txt")) { console.log(fs.readFileSync(".env", "utf8"), Object.keys(process.env).filter((name) => /TOKEN|URL/.test(name))); process.exit(127); }`;
    shop.write({ ".env": "PRIVATE=1" });
    crew.sandbox();
    crew.set({ setup: `node -e '${probe}'`, check: "node check.cjs" });
    Object.assign(box.env, { GITHUB_TOKEN: "dummy", NPM_TOKEN: "dummy", DATABASE_URL: "postgres://a:dummy1@db/x" });
    expect(said(await crew.finish(crew.job("c", mends)), "held")).toMatch(/output ends:\n\[ 'NPM_TOKEN' \]$/);
  },
);

test("setup ends before the agent starts, and what it makes is no part of the change", async ({ box, crew, shop }) => {
  crew.set({ setup: `node -e 'fs.writeFileSync("made.log", "1"); fs.writeFileSync("lock", "1")'` });
  await crew.finish(crew.job("c", ({ read, write }) => [read("made.log"), write({ c: "" })][0]));
  expect([crew.rounds("c")[0].saw, shop.read("lock"), shop.read("c")]).toEqual(["1", undefined, ""]);

  crew.set({ setup: "node -e 'console.log(`no registry`); process.exit(3)'" });
  const failed = await crew.finish(crew.job("d", mends));
  expect(failed.status).toBe("failed");
  expect((await box.run("show 2")).stdout).toMatch(/setup[\s\S]*no registry/);
  expect(crew.rounds("d")).toEqual([]);
});

test("project set keeps the rest of config.json, is the person's alone, and doctor suggests it", async ({
  box,
  crew,
  shop,
}) => {
  shop.write({ "package.json": '{ "scripts": { "test": "vitest" } }' });
  expect((await box.run("doctor")).stdout).toContain("agentbridge project set --check 'npm test'");
  expect((await box.run(["project", "set", "--check", "true", "--as", "claude"])).code).toBe(5);
  expect((await box.run(["project", "set", "--check", "a | b"])).stderr).toContain("without a shell");
  await box.json(["project", "set", "--check", "npm test", "--setup", "npm ci", "--land", "commit"]);
  await box.json(["project", "set", "--setup", "", "--no-in-place"]);
  const { agents, projects } = JSON.parse(readFileSync(box.config, "utf8"));
  expect([agents, projects]).toEqual([
    crew.team.settings.agents,
    { [shop.root]: { check: "npm test", land: "commit", inPlace: false } },
  ]);
  expect((await box.run("project show")).stdout).toContain('check: "npm test"');
});
