import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { clean } from "../../src/features/care/clean.ts";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { checkJournal, readBoard } from "../../src/setup/doctor/board.ts";
import { archivedTasks, openStore } from "../../src/store/board-store.ts";
import { doctor, finding } from "../doctor/findings.js";
import { expectJournalToGiveTheRest, journalLines, subjects } from "../support/data-folder.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { appendCommit, lineOf } from "../support/journal-lines.js";

const TASKS = { 1: "Archived 100", 2: "Pay 100", 3: "Third", 4: "Fourth", 5: "Fifth", 6: "Last" };
const JOURNAL = "activity.jsonl";
const without = (id) => Object.fromEntries(Object.entries(TASKS).filter(([other]) => other !== id));

async function fill(box) {
  const { call } = openBoard(box);
  await call("human", send, { subject: TASKS[1] });
  await call("human", change, { action: "cancel", id: "1" });
  await call("human", clean, { all: true });
  for (const id of [2, 3, 4, 5, 6]) await call("human", send, { subject: TASKS[id] });
}

/** As a failing disk does it: the file's time stays. */
function rot(box, name, edit) {
  const path = join(box.data, name);
  const { atimeMs, mtimeMs } = statSync(path);
  const [before, after] = [box.read(name), edit(box.read(name))];
  expect(after).not.toBe(before);
  writeFileSync(path, after);
  utimesSync(path, atimeMs / 1000, Math.floor(mtimeMs) / 1000);
}

async function readAll(folder) {
  const store = openStore(folder, () => {});
  await store.refresh();
  const tasks = [...store.state.tasks.values(), ...(await archivedTasks(store))];
  return { store, tasks, subjects: Object.fromEntries(tasks.map(({ id, subject }) => [id, subject])) };
}

const findingsIn = async (folder) => JSON.stringify(checkJournal(await readBoard(folder)));

/** Each byte of a range in turn, with one bit changed, and as a newline or a digit. */
function* flips(bytes, start = 0, end = bytes.length) {
  for (let at = start; at < end; at++) {
    for (const value of new Set([bytes[at] ^ (1 << (at % 8)), at % 2 ? 10 : 57])) {
      if (value !== bytes[at]) yield [Buffer.from(bytes).fill(value, at, at + 1), `byte ${at - start} as ${value}`];
    }
  }
}

test.for([
  ["a text", (line) => line.replace("Pay 100", "Pay 900")],
  ["the format", (line) => line.replace(/"v":\d/, '"v":7')],
  ["the number", (line) => line.replace('"seq":4', '"seq":8')],
])("a change to %s in a journal line puts only that commit in doubt", async ([, edit], { box }) => {
  await fill(box);
  rot(box, JOURNAL, (text) => text.replace(/.*Pay 100.*/, edit));
  const alone = { env: { AGENTBRIDGE_HOME: join(box.root, "alone") } };
  cpSync(join(box.data, JOURNAL), join(alone.env.AGENTBRIDGE_HOME, JOURNAL));
  expect(await subjects(box, alone)).toEqual(without("2"));
  expect((await box.run("board", alone)).stderr).toContain(
    "entry 4 is missing or unreadable, and what is left there names task 2.",
  );

  expect((await doctor(box)).of("journal")).toEqual([finding("failure", "entry 4 is missing", "agentbridge clean")]);
  await box.json("clean");
  await expectJournalToGiveTheRest(box);
  expect(await subjects(box)).toEqual(TASKS);
  expect((await doctor(box)).of("journal")).toEqual([finding("ok", "whole from its recovery")]);
});

test.for([
  ["in the middle", "Pay 100", (line) => line.replace("100", "900"), ", and what is left there names task 2."],
  ["at the end", "Last", (line) => line.replace("Last", "Lost"), ", and what is left there names task 6."],
  ["that is no JSON", "Third", (line) => line.slice(9, -30), ", and what is left there names task 3."],
  ["that has lost the id", "Third", (line) => line.slice(0, 30), "unreadable."],
])("the report of a damaged line %s names its task, if it can", async ([, subject, edit, report], { box }) => {
  await fill(box);
  rot(box, JOURNAL, (text) => text.replace(new RegExp(`.*${subject}.*`), edit));
  expect(await findingsIn(box.data)).toContain(report);
});

test.for(["board.json", "archive/tasks-0.json"])(
  "a change to %s that keeps its time is never served, and the file is rebuilt",
  async (name, { box }) => {
    await fill(box);
    rot(box, name, (text) => text.replace(' 100"', ' 900"'));
    const findings = (await doctor(box)).of("journal");
    expect(await subjects(box)).toEqual(TASKS);
    expect(findings).toContainEqual(finding("warning", name, "rebuilds the file"));
    await box.json("clean");
    await expectJournalToGiveTheRest(box);
    expect((await doctor(box)).of("journal")).toEqual([finding("ok", "whole")]);
  },
);

test.for(["2", "6"])("any changed byte in the line of task %s is noticed, and loses no other", async (id, { box }) => {
  await fill(box);
  const whole = readFileSync(join(box.data, JOURNAL));
  const line = journalLines(box).find((one) => one.includes(TASKS[id]));
  const start = whole.indexOf(line);
  const alone = box.folder("alone");
  cpSync(join(box.data, "head"), join(alone, "head"));
  for (const [bytes, what] of flips(whole, start, start + line.length + 1)) {
    for (const folder of [box.data, alone]) {
      writeFileSync(join(folder, JOURNAL), bytes);
      utimesSync(join(folder, JOURNAL), 1, 1);
      expect((await readAll(folder)).subjects, what).toEqual(folder === alone ? without(id) : TASKS);
      expect(await findingsIn(folder), what).toContain("is damaged");
    }
  }
});

test("any changed byte in a derived file is noticed, and changes no answer", async ({ box }) => {
  await fill(box);
  const { tasks } = await readAll(box.data);
  for (const name of ["board.json", "archive/tasks-0.json", "head"]) {
    const path = join(box.data, name);
    const whole = readFileSync(path);
    for (const [bytes, what] of flips(whole)) {
      writeFileSync(path, bytes);
      expect(JSON.stringify((await readAll(box.data)).tasks), `${name}, ${what}`).toBe(JSON.stringify(tasks));
      expect(await findingsIn(box.data), `${name}, ${what}`).toContain(name);
    }
    writeFileSync(path, whole);
  }
});

test("a change to any page of a large file of the archive is never served", async ({ box }) => {
  await box.json("send --subject First");
  const ids = Array.from({ length: 150 }, (_, index) => String(index + 2));
  const sent = { type: "task.sent", body: "", to: null, project: "shop", priority: "normal", permissions: "edit" };
  const events = ids.flatMap((task) => [
    { ...sent, task, subject: `Pay ${task}` },
    { type: "task.changed", task, action: "cancel", status: "canceled" },
    { type: "task.archived", task },
  ]);
  appendCommit(box, { events });
  await box.json("status");
  const whole = { 1: "First", ...Object.fromEntries(ids.map((id) => [id, `Pay ${id}`])) };
  expect((await readAll(box.data)).subjects).toEqual(whole);
  for (const id of [30, 100, 150]) {
    rot(box, "archive/tasks-0.json", (text) => text.replace(`"Pay ${id}"`, `"Day ${id}"`));
    expect(await subjects(box)).toEqual(whole);
    expect(box.read("archive/tasks-0.json")).not.toContain("Day");
  }
});

test("a write after the last newline was spoilt keeps that commit, and is kept itself", async ({ box }) => {
  await fill(box);
  rot(box, JOURNAL, (text) => `${text.slice(0, -1)}*`);
  const { id } = await box.json("send --subject Next");
  await expectJournalToGiveTheRest(box);
  expect(await subjects(box)).toEqual({ ...TASKS, [id]: "Next" });
});

test("a line that lost its race is not served in place of a changed winner", async ({ box }) => {
  await fill(box);
  const loser = (line) => lineOf({ ...JSON.parse(line.replace("Pay 100", "Refused")), id: "loser" });
  rot(box, JOURNAL, (text) => text.replace(/.*Pay 100.*/, (line) => `${line.replace("Pay", "Day")}\n${loser(line)}`));
  rmSync(join(box.data, "board.json"));
  expect(await subjects(box)).toEqual(without("2"));
});

test("a long text is checked when it is fetched", async ({ box }) => {
  await box.json(["send", "--subject", "Long", "--body", `${"word ".repeat(200)}Pay 100`]);
  await box.json("send --subject Next");
  rot(box, JOURNAL, (text) => text.replace("Pay 100", "Pay 900"));
  expect((await box.json("show 1")).body).toMatch(/^word word [^9]*\[The rest of this text .* damaged\.\]$/);
  expect(JSON.stringify(await box.json("search Pay"))).not.toContain("Pay 900");
});

test("a line without a checksum does not pass for format 1 once the journal has left it", async ({ box }) => {
  await box.json("send --subject First");
  await box.json(["send", "--subject", "Long", "--body", `${"word ".repeat(200)}Pay 100`]);
  await box.json("send --subject Last");
  const stripped = (line) =>
    JSON.stringify({ ...JSON.parse(line.replace("Pay 100", "Pay 900")), v: 1, sum: undefined }).padEnd(line.length);
  const last = JSON.parse(journalLines(box).at(-1));
  const events = [{ type: "task.changed", task: "1", action: "cancel", status: "canceled" }];
  const late = { ...last, v: 1, sum: undefined, seq: last.seq + 1, id: "late", prev: last.id, events };
  appendFileSync(join(box.data, JOURNAL), `${JSON.stringify(late)}\n`);
  rot(box, JOURNAL, (text) => text.replace(/.*Pay 100.*/, stripped));

  expect(await box.json("show 1")).toMatchObject({ status: "pending" });
  for (const command of ["show 2", "search Pay", "activity"])
    expect(JSON.stringify(await box.json(command))).not.toContain("Pay 900");
  rmSync(join(box.data, "board.json"));
  expect(await subjects(box)).toEqual({ 1: "First", 3: "Last" });
});

test("a later format is refused even if its lines have no checksum that this one knows", async ({ box }) => {
  await fill(box);
  const whole = box.read(JOURNAL);
  const commit = appendCommit(box, { v: 3 });
  writeFileSync(join(box.data, JOURNAL), `${whole}${JSON.stringify(commit)}\n`);
  expect(JSON.parse((await box.run("send --subject Next --json")).stdout).error.code).toBe("NEWER_FORMAT");
});

test("a replica's note that has changed does not count, and one of format 1 does", async ({ box }) => {
  await fill(box);
  box.write(join(box.data, "remote"), "");
  const { store } = await readAll(box.data);
  await store.note(() => ({ actor: { name: "pi" }, events: [{ type: "agent.added", name: "noted" }] }));
  const name = join("notes", readdirSync(join(box.data, "notes"))[0]);
  const note = JSON.parse(box.read(name));
  const agents = async () => [...(await readAll(box.data)).store.state.agents.keys()];
  expect(await agents()).toContain("noted");

  rot(box, name, (text) => text.replace("noted", "nosed"));
  expect(await agents()).toEqual(["human"]);
  expect(await findingsIn(box.data)).toContain(`${name} is damaged`);
  box.write(join(box.data, name), JSON.stringify({ ...note, v: 1, sum: undefined }));
  expect(await agents()).toContain("noted");
});
