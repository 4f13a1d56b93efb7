// Each title names its host, which keeps the test out of a brief run.
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { until } from "../support/scratch.js";
import { Checkout } from "../worktree/repository.js";
import { test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

const CHECK = "node tests.js";
const TESTS = `try { require("node:fs").writeFileSync(process.env.HOME + "/escaped", ""); } catch { console.log("Confined"); }`;

async function setCheck(box) {
  symlinkSync(which.sync("bwrap"), join(box.bin, "bwrap"));
  symlinkSync(which.sync("git"), join(box.bin, "git"));
  new Checkout(box, box.project).init().commit({ "tests.js": TESTS });
  await box.json(["project", "set", "--check", CHECK]);
}

/** Wakes a host for a task. `decide` makes a call, and answers the request that it leads to with that command. */
async function woken(name, { box, rig }) {
  await box.json(["send", "--to", name, "--subject", "Build it", "--in-place"]);
  const turn = await rig.woken(name);
  await turn.mcp("bridge_claim", { task_id: "1" });
  const asked = () => rig.events("run.asked").length;
  return Object.assign(turn, {
    async decide(call, verdict, ...options) {
      const before = asked();
      const output = turn.use(call);
      const isAsked = until(() => asked() > before, { timeout: 60_000, what: `${name} to ask` });
      await Promise.race([isAsked, output.then((text) => expect.fail(`${name} did not ask: ${text}`))]);
      const { request } = await box.json("show 1");
      await box.json([verdict, "1", "--request", request.id, ...options]);
      return { ...request, output: await output };
    },
    /** Ends the run, and returns what the thread says was denied. */
    async finish() {
      await turn.mcp("bridge_done", { task_id: "1", result: "Built" });
      await turn.end();
      const { status, thread } = await box.json("show 1");
      expect(status).toBe("completed");
      return thread.flatMap(({ kind, body }) => (kind === "denied" ? body : [])).join("\n");
    },
  });
}

/** The same command is allowed and then denied, since a consent holds once. Returns what the model was told. */
async function expectToAskForCommand(name, turn, box) {
  const file = join(box.home, "made");
  const command = `touch ${file} && echo "$HOME" > ${file}`;
  const call = HOSTS[name].shellCall(command);
  expect(await turn.decide(call, "allow")).toMatchObject({ kind: "command", subject: command, cwd: box.project });
  expect(readFileSync(file, "utf8").trim()).toBe(box.home);
  rmSync(file);
  await turn.decide(call, "deny", "--body", "Use the copy");
  expect(existsSync(file)).toBe(false);
  return turn.transcript;
}

/** The comment reaches the run in the background, so the model calls tools until it has come. */
async function expectToHear(turn, box, rig) {
  await box.json(["comment", "1", "--body", "Keep the old endpoint"]);
  // Unlike a look at the task, this call cannot show the comment by itself.
  // Some hosts end a turn that repeats one call.
  const look = (calls) => turn.mcp(calls % 2 ? "bridge_agents" : "bridge_board");
  // Qwen Code escapes what a hook adds.
  const said = () => turn.request.messages.map(({ text }) => text.replaceAll("&gt;", ">"));
  for (let calls = 0; calls < 20 && !said().join().includes("> Keep the old endpoint"); calls++) await look(calls);
  expect(said().filter((text) => text.includes("> Keep the old endpoint"))).toHaveLength(1);
  return () => expect(rig.events("delivery.attempted").filter(({ channel }) => channel === "run")).toHaveLength(1);
}

test.for(["copilot", "opencode", "kilo", "pi"])(
  "%s asks for a command and a path, and hears a comment",
  async (name, { box, rig }) => {
    await setCheck(box);
    const turn = await woken(name, { box, rig });
    expect(await turn.shell(CHECK)).toContain("Confined");
    expect(await expectToAskForCommand(name, turn, box)).toContain("Use the copy");
    const file = join(box.folder("outside"), "limit.txt");
    expect(await turn.decide(HOSTS[name].writeCall(file), "allow")).toMatchObject({ kind: "path", subject: file });
    expect(readFileSync(file, "utf8")).toBe("6");
    if (name === "opencode" || name === "kilo") {
      const read = (filePath) => ({ name: "read", input: { filePath } });
      const secrets = box.write(join(box.project, ".env"), "WORD=quince");
      expect((await turn.decide(read(secrets), "allow")).output).toContain("quince");
      expect((await turn.decide(read(file), "deny")).output).toContain("Denied");
    }
    // Kilo would ask by itself, reject that, and end the run.
    if (name === "kilo")
      expect(await turn.use(HOSTS.kilo.writeCall(join(box.project, "AGENTS.md")))).toContain("Denied");
    const expectReceipt = await expectToHear(turn, box, rig);
    expect((await turn.finish()).match(/touch /g)).toHaveLength(1);
    expectReceipt();
  },
);

test.for(["qwen", "cline"])("%s asks for a command and a file, and hears a comment", async (name, { box, rig }) => {
  await setCheck(box);
  const turn = await woken(name, { box, rig });
  expect(await turn.shell(CHECK)).toContain("Confined");
  expect(await expectToAskForCommand(name, turn, box)).toContain("Use the copy");
  const file = join(box.folder("outside"), "limit.txt");
  expect(await turn.decide(HOSTS[name].writeCall(file), "allow")).toMatchObject({ kind: "path", subject: file });
  expect(readFileSync(file, "utf8")).toBe("6");
  await turn.shell("agentbridge done 1 --result-file - <<'EOF'\nBuilt\nEOF");
  expect(turn.transcript).toContain("single-quoted");
  const expectReceipt = await expectToHear(turn, box, rig);
  expect((await turn.finish()).match(/touch /g)).toHaveLength(1);
  expectReceipt();
});

test("gemini asks for a command in a folder that it was never told to trust, and keeps the user's hook", async ({
  box,
  rig,
}) => {
  rmSync(join(box.home, ".gemini", "trustedFolders.json"));
  const guard = { matcher: "write_file", hooks: [{ type: "command", command: "echo Not today >&2; exit 2" }] };
  const file = join(box.home, ".gemini", "settings.json");
  box.write(file, readFileSync(file, "utf8").replace("{", `{"hooks": ${JSON.stringify({ BeforeTool: [guard] })},`));
  const settings = readFileSync(file, "utf8");
  await setCheck(box);
  const turn = await woken("gemini", { box, rig });
  expect(await turn.shell(CHECK)).toContain("Confined");
  expect(await expectToAskForCommand("gemini", turn, box)).toContain("Use the copy");
  expect(await turn.shell("agentbridge whoami")).toContain("gemini");
  expect(await turn.use(HOSTS.gemini.writeCall(join(box.project, "a")))).toContain("Not today");
  expect((await turn.finish()).match(/touch /g)).toHaveLength(1);
  expect(readFileSync(file, "utf8")).toBe(settings);
});

test("gemini runs no command unasked if the user has switched hooks off", async ({ box, rig }) => {
  const file = join(box.home, ".gemini", "settings.json");
  box.write(file, readFileSync(file, "utf8").replace("{", '{"hooksConfig": {"enabled": false},'));
  const turn = await woken("gemini", { box, rig });
  await turn.shell("touch made");
  expect(await turn.finish()).toContain("touch made");
  expect(existsSync(join(box.project, "made"))).toBe(false);
});

test("over ACP, gemini asks for a command", async ({ box, rig }) => {
  box.configure({ agents: { gemini: { protocol: "acp", command: "gemini", args: ["--acp"] } } });
  const turn = await woken("gemini", { box, rig });
  await expectToAskForCommand("gemini", turn, box);
  expect((await turn.finish()).match(/touch /g)).toHaveLength(1);
});

test.for(["opencode", "kilo"])(
  "over ACP, %s goes on after a denial, and hears a comment",
  async (name, { box, rig }) => {
    box.configure({ agents: { [name]: { protocol: "acp", command: name, args: ["acp"] } } });
    const turn = await woken(name, { box, rig });
    const expectReceipt = await expectToHear(turn, box, rig);
    expect(await turn.decide(HOSTS[name].shellCall("touch one"), "allow")).toMatchObject({ subject: "touch one" });
    await turn.decide(HOSTS[name].shellCall("touch two"), "deny", "--body", "Use the copy");
    expect(turn.heard).toContain("Use the copy");
    expect(await turn.finish()).toContain("touch two");
    expect(["one", "two"].map((file) => existsSync(join(box.project, file)))).toEqual([true, false]);
    expectReceipt();
  },
);

test("over ACP, reasonix asks for a path, and hears a comment", async ({ box, rig }) => {
  box.configure({ agents: { reasonix: { protocol: "acp", command: "reasonix", args: ["acp"] } } });
  const turn = await woken("reasonix", { box, rig });
  const expectReceipt = await expectToHear(turn, box, rig);
  const [one, two] = ["one", "two"].map((name) => join(box.folder(name), "limit.txt"));
  expect((await turn.decide(HOSTS.reasonix.writeCall(one), "allow")).subject).toContain(one);
  await turn.decide(HOSTS.reasonix.writeCall(two), "deny");
  await turn.finish();
  expect([one, two].map(existsSync)).toEqual([true, false]);
  expectReceipt();
});
