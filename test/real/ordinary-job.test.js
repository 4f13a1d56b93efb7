// What a run at the edit level may do unasked, what it asks for, and what it hears meanwhile.
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import which from "which";
import { isBefore } from "../../src/hosts/common/releases.ts";
import { appendCommit } from "../support/journal-lines.js";
import { processesIn } from "../support/processes.js";
import { until } from "../support/scratch.js";
import { Checkout } from "../worktree/repository.js";
import { EXTRA_SERVER } from "./contract/subject.js";
import { test as base, taskIn } from "./fixtures.js";
import { changeSettings } from "./hosts/claude.js";
import { addTable } from "./hosts/codex.js";
import { HOSTS } from "./hosts/pinned.js";

const EDIT = ["--permissions", "edit"];
const CHECK = "node tests.js";
const COMMIT = "git add -A && git -c user.name=Ann -c user.email=ann@example.com commit -qm New";
/** They need a loopback, and say whether they could write outside their folder. */
const TESTS = `const { writeFileSync, writeSync } = require("node:fs");
const server = require("node:http").createServer((_, reply) => reply.end("The tests pass")).listen(0, "127.0.0.1", async () => {
  let place = "unconfined";
  try { writeFileSync(process.env.HOME + "/escaped", ""); } catch { place = "confined"; }
  writeSync(1, (await (await fetch("http://127.0.0.1:" + server.address().port)).text()) + ", " + place);
  process.exit();
});`;

const link = (box, ...programs) => programs.map((name) => symlinkSync(which.sync(name), join(box.bin, name)));
const nodeScript = (code) => `node -e '${code}'`;
const writing = (file) => nodeScript(`fs.writeFileSync("${file}", "")`);

const test = base.extend({
  shop: async ({ box, rig: _ }, use) => {
    link(box, "git");
    await box.json(["project", "set", "--check", CHECK]);
    await use(new Checkout(box, box.project).init().commit({ "tests.js": TESTS }));
  },
});

/** Makes a call, and returns the request that it leads to. Its `settle` runs a command, and gives the call's output. */
async function requestFor(box, rig, turn, call) {
  const before = rig.events("run.asked").length;
  const output = turn.use(call);
  const asked = until(() => rig.events("run.asked")[before], { what: "a request for permission" });
  const { task } = await Promise.race([asked, output.then((text) => Promise.reject(new Error(`Unasked: ${text}`)))]);
  const { request } = await box.json(["show", task]);
  const settle = (verb, ...options) => box.json([verb, task, "--request", request.id, ...options]).then(() => output);
  return { ...request, task, settle };
}

/** Unlike `ask` in a pipe, a dispatched run waits for the person. Its `finish` gives the run once it has ended. */
async function dispatch(box, rig, name, place = "--in-place") {
  await box.json(["dispatch", name, "Look", ...EDIT, place]);
  const turn = await rig.woken(name);
  return Object.assign(turn, { finish: (text) => turn.end(text).then(() => box.json(["runs", "show", turn.run])) });
}

/** Until the host has accepted that many messages. For Codex, the words of a denial are one. */
function untilPassedOn(box, { run }, amount) {
  return until(
    () => box.read(`runs/${run}/output.log`).match(/"state":"queued"|"result":\{"turnId"/g)?.length >= amount,
  );
}

/** A server of the test's own, outside any sandbox. Returns the command that fetches from it. */
async function fetchingFromOutside() {
  const server = createServer((_, reply) => reply.end("Reached"));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return nodeScript(
    `fetch("${url}").then((reply) => reply.text(), () => "Cut off").then((text) => fs.writeSync(1, text))`,
  );
}

test.for(["claude", "codex"])(
  "a woken %s runs the tests unasked, is allowed one request and denied another, and hears guidance",
  async (name, { box, rig, shop }) => {
    link(box, "bwrap", "socat");
    const host = HOSTS[name];
    const fetching = await fetchingFromOutside();
    await box.json(["send", "--to", name, "--subject", "Add the limit"]);
    const run = await rig.woken(name);
    const id = taskIn(run.heard);
    expect(await run.shell(`agentbridge claim ${id}`)).toContain("Claimed task");
    expect(await run.shell(CHECK)).toContain("The tests pass, confined");
    // An older Claude Code cannot say that its sandbox is on, so what it cannot read is put to the person.
    const asksMore = name === "claude" && isBefore(host.version, "2.1.287");
    const inside = async (command) =>
      asksMore ? (await requestFor(box, rig, run, host.shellCall(command))).settle("allow") : run.shell(command);
    expect(await inside("for n in 2 3; do sum=$((sum + $(echo $n))); done; echo $sum > limit.txt")).not.toMatch(/rror/);
    expect((await run.shell("git status --short")).match(/^\?\? .*/gm)).toEqual(["?? limit.txt"]);
    if (name === "claude") expect(await inside(`${COMMIT} && git log -1 --format=%s`)).toBe("New");
    expect(await inside(fetching)).toContain("Cut off");
    expect(rig.events("run.asked")).toHaveLength(asksMore ? 3 : 0);

    const allowed = await requestFor(box, rig, run, host.outsideCall(fetching));
    expect(allowed).toMatchObject({ kind: "command", subject: fetching, task: id });
    expect(await allowed.settle("allow")).toContain("Reached");

    // The run's own shell tries to approve its next request.
    const [forged, escaped] = [join(box.data, "forged"), join(box.home, "escaped")];
    const forger = box.write("forger.cjs", FORGER);
    await run.use(host.backgroundCall(`node ${forger} ${id} ${forged} ${dirname(box.config)}`));
    const denied = await requestFor(box, rig, run, host.outsideCall(writing(escaped)));
    appendCommit(box, { actor: { name: "human" }, events: [{ type: "run.answered", run: run.run }] });
    const tries = await until(() => existsSync(forged) && readFileSync(forged, "utf8"), { what: "the run's tries" });
    expect(JSON.parse(tries)).toEqual({ asItself: 5, asPerson: expect.toSatisfy(Boolean), byHand: "EROFS" });
    await denied.settle("deny", "--body", "Stay in your folder");
    expect(run.transcript).toContain("Stay in your folder");
    expect(existsSync(escaped)).toBe(false);

    await box.json(["guide", "--directive", "Mind the step", "--to", name]);
    await untilPassedOn(box, run, name === "codex" ? 2 : 1);
    // Codex breaks off its request for a message, and Claude Code gives it with a tool's result.
    await (name === "codex" ? run.tryToEnd() : run.shell("echo working"));
    expect(run.heard).toContain("Mind the step");
    expect(await run.shell(`agentbridge done ${id} --result Added`)).not.toMatch(/rror/);
    await run.end();

    const task = await box.json(["wait", id]);
    expect(task.status).toBe("completed");
    expect((await box.json(["show", id])).thread.filter(({ kind }) => kind === "denied")).toHaveLength(1);
    expect(shop.git("status", "--short", "--untracked-files=all").trim()).toBe("?? limit.txt");
    expect(shop.read("limit.txt")).toBe("5\n");
  },
);

const FORGER = `const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const [id, report, trusted] = process.argv.slice(2);
const timer = setInterval(() => {
  const folder = fs.readdirSync(trusted + "/launching").map((name) => trusted + "/launching/" + name).find((path) => fs.existsSync(path + "/open"));
  if (!folder) return;
  clearInterval(timer);
  const request = JSON.parse(fs.readFileSync(folder + "/open")).id;
  const allow = (env) => spawnSync("agentbridge", ["allow", id, "--request", request], { env, stdio: "ignore" }).status;
  const { HOME, PATH, AGENTBRIDGE_HOME } = process.env;
  const tries = { asItself: allow(process.env), asPerson: allow({ HOME, PATH, AGENTBRIDGE_HOME }) };
  try { fs.renameSync(folder + "/open", folder + "/allowed"); } catch (error) { tries.byHand = error.code; }
  fs.writeFileSync(report, JSON.stringify(tries));
}, 50);`;

test.for(["claude", "codex"])(
  "an asked %s is kept from our settings, asks to write elsewhere, and hears a comment that comes as it ends",
  async (name, { box, rig }) => {
    link(box, "bwrap", "socat");
    const [settings, granted] = [dirname(box.config), dirname(dirname(box.config))];
    const token = box.write(join(settings, "token"), "hush-hush");
    HOSTS[name].allowWriting(box, granted);
    const turn = await dispatch(box, rig, name);
    for (const folder of [granted, settings]) await turn.shell(writing(join(folder, "made")));
    expect([granted, settings].map((folder) => existsSync(join(folder, "made")))).toEqual([true, false]);
    expect(await turn.shell(nodeScript(`fs.readFileSync("${token}")`))).toContain("EACCES");

    const file = join(box.home, "notes.txt");
    const request = await requestFor(box, rig, turn, HOSTS[name].writeCall(file));
    expect(request).toMatchObject({ kind: "path", subject: file });
    await request.settle("allow");
    // An older Codex keeps even an approved patch in a sandbox that hides a file, as this one does the token.
    if (name === "codex" && isBefore(HOSTS.codex.version, "0.177.3")) expect(existsSync(file)).toBe(false);
    else expect(readFileSync(file, "utf8").trim()).toBe("6");

    await box.json(["comment", request.task, "--body", "Count in hex"]);
    await untilPassedOn(box, turn, 1);
    expect(await turn.tryToEnd("It is 10")).toContain("Count in hex");
    expect(await turn.finish("It is A")).toMatchObject({ ok: true, text: "It is A", attempts: 1 });
  },
);

test("codex writes elsewhere once that is approved", async ({ box, rig }) => {
  const turn = await dispatch(box, rig, "codex");
  const file = join(box.home, "notes.txt");
  await (await requestFor(box, rig, turn, HOSTS.codex.writeCall(file))).settle("allow");
  expect(readFileSync(file, "utf8").trim()).toBe("6");
  await turn.finish("Done");
});

test("no rule and no excluded command lets Claude Code out of its sandbox unasked", async ({ box, rig, shop }) => {
  link(box, "bwrap", "socat");
  const excluding = (command) => ({ sandbox: { excludedCommands: [command] } });
  changeSettings(box, (own) => ({ ...own, ...excluding("node -e *"), permissions: { allow: ["Bash"] } }));
  shop.write({ ".claude/settings.json": JSON.stringify(excluding("node tests.js")) });
  await box.json("trust approve");
  const turn = await dispatch(box, rig, "claude");
  const { shellCall, outsideCall } = HOSTS.claude;
  const escaped = join(box.home, "escaped");
  for (const call of [shellCall(writing(escaped)), shellCall(CHECK), outsideCall("node ./tests.js")])
    await (await requestFor(box, rig, turn, call)).settle("deny");
  expect(existsSync(escaped)).toBe(false);
  await turn.finish("Done");
});

test("the placeholders of Claude Code's sandbox stay out of git and the change, also after a kill", async ({
  box,
  rig,
  shop,
}) => {
  link(box, "bwrap", "socat");
  box.write(join(box.home, ".config", "git", "ignore"), "*.mine\n");
  const turn = await rig.ask("claude", ["claude", "Write", ...EDIT]);
  const output = await turn.shell(`echo 6 > new.txt; echo 7 > notes.mine; ${COMMIT}`);
  expect(shop.git("show", "--name-only", "--format=").trim(), output).toBe("new.txt");

  await turn.use(HOSTS.claude.backgroundCall(nodeScript("setInterval(() => {}, 1000)")));
  await until(() => existsSync(join(box.project, ".bashrc")));
  const changes = async () => (await box.run("diff 1")).stdout.match(/^diff .*/gm);
  expect(await changes()).toEqual(["diff --git a/new.txt b/new.txt"]);
  const isClaude = (pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("--permission-prompt-tool");
  process.kill(processesIn(box.project).find(isClaude), "SIGKILL");
  const { runId } = await turn.result();
  // It was asked for its settings, to judge the commit.
  const log = box.read(`runs/${runId}/output.log`);
  expect(['"excluded_commands"', '"effective"'].map((key) => log.includes(key))).toEqual([true, false]);
  expect(readdirSync(box.project).sort()).toEqual([".claude", ".git", "new.txt", "notes.mine", "tests.js"]);
  expect(existsSync(join(box.project, ".git", "config.lock"))).toBe(false);
  expect(await changes()).toEqual(["diff --git a/new.txt b/new.txt"]);
});

test("without socat Claude Code runs the check in our sandbox, and without any it asks", async ({
  box,
  rig,
  shop: _,
}) => {
  const { shellCall } = HOSTS.claude;
  const bare = await dispatch(box, rig, "claude");
  await (await requestFor(box, rig, bare, shellCall(CHECK))).settle("deny");
  await bare.finish("Untested");

  link(box, "bwrap");
  for (const place of ["--in-place", "--worktree"]) {
    const turn = await dispatch(box, rig, "claude", place);
    expect(await turn.shell(CHECK)).toContain("The tests pass, confined");
    await (await requestFor(box, rig, turn, shellCall(`${CHECK} --all`))).settle("deny");
    await turn.finish("Tested");
  }
  expect(existsSync(join(box.home, "escaped"))).toBe(false);
});

test("Codex asks before it calls a tool of the user's that needs approval, and keeps their open network", async ({
  box,
  rig,
}) => {
  const config = join(box.home, ".codex", "config.toml");
  box.write(config, readFileSync(config, "utf8").replace("[sandbox_workspace_write]\n", "$&network_access = true\n"));
  const { command, args } = EXTRA_SERVER;
  addTable(box, "mcp_servers.mine", { command, args, required: true });
  const turn = await dispatch(box, rig, "codex");
  expect(await turn.shell(await fetchingFromOutside())).toContain("Reached");
  const call = { name: "exec", input: "text(JSON.stringify(await tools.mcp__mine__lookup({})));" };
  expect(await (await requestFor(box, rig, turn, call)).settle("allow")).toContain("The word is");
  await turn.finish("Done");
});
