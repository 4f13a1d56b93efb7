import {
  appendFileSync,
  cpSync,
  linkSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { expectJournalToGiveTheRest, journalLines, subjects } from "../support/data-folder.js";
import { resume, strikes, withFaults } from "../support/faults.js";
import { inClaude } from "../support/fixtures.js";
import { appendCommit } from "../support/journal-lines.js";
import { connectMcp } from "../support/mcp.js";
import { until } from "../support/scratch.js";
import { startServer } from "../support/server.js";
import { test } from "../support/team.js";
import { flow, runFlow } from "../workflows/support.js";
import { filesWith } from "./support.js";

const SECRET = 'zq7tulip"gär\\den-41';
/** What every spelling of it has, and its start when that is cut short. */
const TRACE = "zq7tulip";
const REDACT = ["redact", "--text-file", "-"];
const ERASED = expect.stringMatching(/^Use X+ now$/);

const redact = (box, text = SECRET, options) => box.json(REDACT, { input: `${text}\n`, ...options });
const send = (box, subject, ...flags) => box.json(["send", "--subject", subject, "--no-wake", ...flags]);

/** Tasks with the secret in a subject, in a key in the archive, and where a long text is cut short. */
async function paste(box) {
  await send(box, `Use ${SECRET} now`, "--key", `${SECRET} once`);
  await box.json("cancel 1");
  await box.json("clean --all");
  await send(box, "Long", "--body", `${"a".repeat(228)} ${SECRET} ${"b".repeat(600)}`);
  await send(box, "Plain");
}

async function expectErased(box, more = {}) {
  expect(filesWith(TRACE, box.home)).toEqual([]);
  expect(await subjects(box)).toEqual({ 1: ERASED, 2: "Long", 3: "Plain", ...more });
  const { stdout, stderr } = await box.run("show 2 --json --as devin");
  expect([JSON.parse(stdout).body, stderr]).toEqual([expect.stringMatching(/^a{228} X+ b{600}$/), ""]);
}

function damageLine(box, index) {
  const lines = journalLines(box);
  lines[index] = lines[index].replace('"at":"2', '"at":"3');
  writeFileSync(join(box.data, "activity.jsonl"), `${lines.join("\n")}\n`);
}

test("a secret that was pasted into tasks is erased from every file, and the board stays whole", async ({ box }) => {
  await paste(box);
  cpSync(box.data, join(box.root, "copy"), { recursive: true });
  cpSync(join(box.root, "copy"), join(box.data, "set-aside-1"), { recursive: true });
  for (const name of ["board.json.a.tmp", "board.json.b.damaged"])
    box.write(join(box.data, name), box.read("board.json"));
  box.write(join(box.data, "log", "faults.log"), `failed: ${encodeURIComponent(SECRET)}\n`);
  appendFileSync(join(box.data, "activity.jsonl"), `{"v":2,"seq":9,"torn":${JSON.stringify(SECRET)}`);

  const { code, stdout } = await box.run(REDACT, { input: SECRET });
  expect(filesWith(TRACE, box.home)).toEqual([]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Erased \d+ places in 5 files/)]);
  await expectErased(box);
  await expectJournalToGiveTheRest(box);
  const aside = { env: { AGENTBRIDGE_HOME: join(box.data, "set-aside-1") } };
  expect(await subjects(box, aside)).toEqual(await subjects(box));
  expect((await box.run(REDACT, { input: SECRET })).stdout).toMatch(
    /^The text is not on the board or in its logs.\nSnapshots .* not searched.\n$/,
  );
});

test("it goes from runs' logs, events and attachments, and from a started workflow", async ({ box, team }) => {
  const text = `${SECRET}\nsecond ${TRACE} line`;
  team.program("echo", "console.log(prompt); console.error(JSON.stringify({ tool: JSON.stringify(prompt) }))");
  const { runId } = await team.ask(["echo", text, "--attach", box.write("key.txt", text.replace("\n", "\r\n"))]);
  flow(box, [{ id: "say", agent: "echo", prompt: "{{task}}" }], { description: `${SECRET} second ${TRACE} line` });
  const { workflowId: id } = await runFlow(box, ["--task", text]);
  await team.settled();
  expect(filesWith(TRACE, box.home).join()).toMatch(/(?=.*attached-)(?=.*events)(?=.*output)(?=.*started.json)/);

  await redact(box, text);
  expect(filesWith(TRACE, box.home)).toEqual([]);
  const events = box.read(`runs/${runId}/events.jsonl`).trim().split("\n");
  expect(events.map((line) => JSON.parse(line).type)).toContain("text");
  expect((await box.json(["workflow", "show", id])).status).toBe("completed");
});

test("a text that is also a name, a state or a field is erased only where it is somebody's words", async ({ box }) => {
  await box.json("agents add frontend-dev");
  await send(box, "Ask frontend-dev about permissions, completed", "--to", "frontend-dev");
  for (const step of ["claim", "done"]) await box.json([step, "1", "--as", "frontend-dev"]);
  expect((await redact(box, "frontend-dev")).keptIn).toEqual(["name", "to"]);
  expect((await redact(box, "completed")).keptIn).toEqual(["status"]);
  expect((await box.run(REDACT, { input: "permissions" })).stdout).toContain("It stays where the board depends on it");
  await redact(box, '","to":"frontend');
  expect(await box.json("show 1")).toMatchObject({
    ...{ subject: "Ask XXXXXXXXXXXX about XXXXXXXXXXX, XXXXXXXXX" },
    ...{ to: "frontend-dev", status: "completed", permissions: "edit" },
  });
  await expectJournalToGiveTheRest(box);
});

test("lines of format 1 are erased too, and still count", async ({ box }) => {
  cpSync(fileURLToPath(new URL("../released/format-1/data", import.meta.url)), box.data, { recursive: true });
  box.configure({ wake: { enabled: false } });
  const [text, options] = ["which stays in the journal. 日本語", { cwd: box.home }];
  const before = await subjects(box, options);
  const recoveries = box.read("activity.jsonl").match(/"recovery"/g);
  const kill = withFaults({ call: "write", file: "activity.jsonl", skip: 0, bytes: 5, signal: "SIGKILL" });
  expect((await box.run(REDACT, { input: text, env: kill, ...options })).signal).toBe("SIGKILL");
  await redact(box, text, options);
  expect(filesWith("which stays", box.data)).toEqual([]);
  expect(box.read("activity.jsonl").match(/"recovery"/g)).toEqual(recoveries);
  rmSync(join(box.data, "board.json"));
  const { stdout, stderr } = await box.run("show 3 --json --as devin", options);
  expect([JSON.parse(stdout).body, stderr]).toEqual([expect.stringMatching(/^A long text, X+ A long/), ""]);
  expect(await subjects(box, options)).toEqual(before);
});

test("killed at any write, it leaves the board whole, and a repeat finishes it", async ({ box }) => {
  await paste(box);
  const pasted = join(box.root, "pasted");
  cpSync(box.data, pasted, { recursive: true });
  const steps = [
    { call: "rename", file: "activity.jsonl.erasing" },
    // Within an escape, within a checksum, and within the commit that marks the erasing.
    ...[0, 2, 4, 5].map((skip) => ({ call: "write", file: "activity.jsonl", skip, bytes: 9 })),
    { call: "fdatasync", skip: 2 },
    { call: "rename", file: "board.json", skip: 1 },
  ];
  for (const step of steps) {
    rmSync(box.data, { recursive: true });
    cpSync(pasted, box.data, { recursive: true, preserveTimestamps: true });
    const killed = await box.run(REDACT, { input: SECRET, env: withFaults({ ...step, signal: "SIGKILL" }) });
    expect(killed.signal, JSON.stringify(step)).toBe("SIGKILL");
    // From the journal alone, so that no other file can hide a line that is lost.
    const alone = join(box.root, `alone-${steps.indexOf(step)}`);
    cpSync(box.data, alone, { recursive: true, filter: (path) => !/board\.json|archive/.test(path) });
    const { stdout, stderr } = await box.run("board --all --json", { env: { AGENTBRIDGE_HOME: alone } });
    expect([JSON.parse(stdout).tasks.length, stderr], JSON.stringify(step)).toEqual([3, ""]);
    await redact(box);
    await expectErased(box);
    expect(readdirSync(box.data).filter((name) => /erasing-[^.]+$/.test(name))).toEqual([]);
  }
});

test("writers go on while it is paused in mid-line, and what they write meanwhile is erased too", async ({ box }) => {
  await paste(box);
  const pause = { call: "write", file: "activity.jsonl", times: 1, skip: 2, signal: "SIGSTOP" };
  const child = box.start(REDACT, { input: SECRET, env: withFaults(pause) });
  box.servers.push(child);
  await until(() => strikes(child.output) === 1);
  expect((await box.run(["send", "--subject", `Use ${SECRET} now`, "--no-wake"])).stderr).toBe("");
  await box.json("reopen 1 --no-wake");
  expect((await resume(child)).code).toBe(0);
  await expectErased(box, { 4: ERASED });
});

test("a writer that was paused with the old board in hand does not leave it on disk", async ({ box }) => {
  await paste(box);
  const pause = { call: "open", file: "board.json.", skip: 0, times: 1, signal: "SIGSTOP" };
  const child = box.start("send --subject Late --no-wake", { env: withFaults(pause) });
  box.servers.push(child);
  await until(() => strikes(child.output) === 1);
  await redact(box);
  expect((await resume(child)).code).toBe(0);
  await expectErased(box, { 4: "Late" });
});

test("servers that hold the board in memory neither serve the secret nor write it back", async ({
  box,
  onTestFinished,
}) => {
  await paste(box);
  const [server, mcp] = await Promise.all([startServer(box), connectMcp(box, { name: "devin" })]);
  onTestFinished(() => mcp.client.close());
  const served = async () => [await server.json("GET /api/tasks/1"), await mcp.call("bridge_show", { task_id: "1" })];
  for (const answer of await served()) expect(JSON.stringify(answer)).toContain(TRACE);
  await redact(box);
  for (const answer of await served()) expect(JSON.stringify(answer)).toMatch(/Use X+ now/);
  await server.json("POST /api/tasks", { subject: "Later", wake: false });
  await expectErased(box, { 4: "Later" });
});

test("no recovery brings it back, before or after, even by a server that never saw the erasing", async ({
  box,
  onTestFinished,
}) => {
  await paste(box);
  const mcp = await connectMcp(box, { name: "devin" });
  onTestFinished(() => mcp.client.close());
  expect((await mcp.call("bridge_show", { task_id: "2" })).text).toContain(TRACE);
  // Task 3 is now only in board.json, and no command has noticed.
  damageLine(
    box,
    journalLines(box).findIndex((line) => line.includes('"Plain"')),
  );
  await redact(box);
  await expectErased(box);

  damageLine(
    box,
    journalLines(box).findIndex((line) => line.includes('"erased"')),
  );
  await mcp.call("bridge_send", { subject: "Later", no_wake: true });
  expect(journalLines(box).filter((line) => line.includes('"recovery"'))).toHaveLength(2);
  expect(filesWith(TRACE, box.home)).toEqual([]);
  expect(Object.values(await subjects(box))).toEqual([ERASED, "Long", "Plain", "Later"]);
});

test("only the person may, with a text of a stated length, and never from the command line", async ({ box }) => {
  await send(box, SECRET);
  for (const [args, options, code, message] of [
    [[...REDACT, "--as", "codex"], {}, 5, "Only the person"],
    [REDACT, { env: inClaude("s1") }, 5, "Only the person"],
    [REDACT, { input: " short\n" }, 2, "has 5 characters, and must have 8 to 16,000"],
    [REDACT, { input: "a".repeat(16_001) }, 2, "has 16001 characters"],
    [["redact", "--text", "abcdefgh"], {}, 2, "--text-file"],
  ]) {
    const refused = await box.run(args, { input: SECRET, ...options });
    expect(refused, message).toMatchObject({ code, stderr: expect.stringContaining(message) });
  }
  expect(await subjects(box)).toEqual({ 1: SECRET });
});

test("nothing in the data folder makes it erase other words, or reach other files", async ({ box }) => {
  await send(box, "Somebody's work");
  const [{ id }] = journalLines(box).map((line) => JSON.parse(line));
  const at = journalLines(box)[0].indexOf("Somebody") - journalLines(box)[0].indexOf('"events":');
  appendCommit(box, { erased: [{ id, ranges: [[at, at + 8]] }] });
  const own = box.write("own/.env", SECRET);
  symlinkSync(join(box.root, "own"), join(box.data, "set-aside-1"));
  symlinkSync(own, join(box.data, "link"));
  linkSync(own, join(box.data, "hard"));
  const { code, stdout } = await box.run(REDACT, { input: SECRET });
  expect([code, stdout]).toEqual([1, expect.stringContaining("hard: it is a hard link")]);
  expect([readFileSync(own, "utf8"), await subjects(box)]).toEqual([SECRET, { 1: "Somebody's work" }]);
});
