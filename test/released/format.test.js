// format-1/ is a data folder as format 1 wrote it, in the course of a day of all kinds of work, and answers.json is what commands then
// said of it. format-2/ is the same for format 2, from make-format-2.js. None may ever be changed. A new format gets a folder of its own.
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { doctor, finding } from "../doctor/findings.js";
import { expectJournalToGiveTheRest, journalLines, snapshotOf } from "../support/data-folder.js";
import { withFaults } from "../support/faults.js";
import { ago, test } from "../support/fixtures.js";

const [FORMAT_1, FORMAT_2] = ["format-1", "format-2"].map((name) => {
  const folder = fileURLToPath(new URL(name, import.meta.url));
  return { folder, ...JSON.parse(readFileSync(join(folder, "answers.json"), "utf8")) };
});
const { folder: FOLDER, answers } = FORMAT_1;
const OLD_LINES = readFileSync(join(FOLDER, "data", "activity.jsonl"), "utf8").split("\n").length - 1;

/** Git does not keep the times by which a derived file vouches for itself. */
function restoreSeals(data) {
  for (const name of readdirSync(data, { recursive: true }).filter((name) => name.endsWith(".json"))) {
    const seconds = JSON.parse(readFileSync(join(data, name), "utf8")).seal / 1000;
    utimesSync(join(data, name), seconds, seconds);
  }
  utimesSync(join(data, "activity.jsonl"), 0, 0);
}

function keepOnlyTheJournal(data) {
  for (const name of ["board.json", "archive", "head"]) rmSync(join(data, name), { recursive: true });
}

/** Returns the options for a command of that day, as housekeeping would find everything overdue now. */
function restore(box, prepare = restoreSeals, { folder, at } = FORMAT_1) {
  rmSync(box.data, { recursive: true, force: true });
  cpSync(join(folder, "data"), box.data, { recursive: true });
  prepare(box.data);
  box.configure({ wake: { enabled: false } });
  return { cwd: box.home, env: ago(Date.now() - Date.parse(at)) };
}

/** All that the board and its archive hold, with whole texts. */
async function contentsOf(box, then) {
  const { exportedAt, ...contents } = await box.json("export -", then);
  return contents;
}

test.for([
  [1, "as it was left", restoreSeals],
  [1, "as a copy", () => {}],
  [1, "from its journal alone", keepOnlyTheJournal],
  // A journal that is newer than `head` would have its derived files made again.
  [2, "as it was left", (data) => utimesSync(join(data, "activity.jsonl"), 0, 0)],
  [2, "from its journal alone", keepOnlyTheJournal],
])("a data folder of format %i opens whole, %s, and can be written to", async ([format, , prepare], { box }) => {
  const released = format === 1 ? FORMAT_1 : FORMAT_2;
  const { answers } = released;
  const then = restore(box, prepare, released);
  for (const [command, answer] of Object.entries(answers)) {
    const { stdout, stderr } = await box.run(`${command} --as devin --json`, then);
    const warning = command === "export -" ? expect.stringMatching(/^.*A workflow in progress.*\n$/) : "";
    expect([JSON.parse(stdout), stderr], command).toMatchObject([answer, warning]);
  }
  const { id } = await box.json("send --subject New", then);
  const { tasks } = answers["export -"] ?? answers["board --all"];
  expect(Number(id)).toBeGreaterThan(Math.max(...tasks.map((task) => Number(task.id))));
  expect(await box.json("send --subject Again --key once --project shop", then)).toMatchObject({ subject: "Archived" });
});

test("the first write to a folder of format 1 loses nothing, wherever it is killed", async ({ box }) => {
  const { tasks } = await contentsOf(box, restore(box));
  let kills = 0;
  for (const call of ["rename", "write", "fdatasync"]) {
    for (let skip = 0, signal = "SIGKILL"; signal; skip++) {
      const then = restore(box);
      const faults = withFaults({ call, signal, skip });
      const env = { ...then.env, ...faults, NODE_OPTIONS: `${then.env.NODE_OPTIONS} ${faults.NODE_OPTIONS}` };
      ({ signal } = await box.run("send --subject New --key new", { ...then, env }));
      if (signal) kills++;
      expect(await box.run("send --subject New --key new", then)).toMatchObject({ code: 0, stderr: "" });
      expect((await contentsOf(box, then)).tasks).toEqual([...tasks, expect.objectContaining({ subject: "New" })]);
      expect(JSON.parse(box.read("activity.jsonl.sums")).lines.sums).toHaveLength(OLD_LINES);
    }
  }
  // The list of checksums, four files of the archive, board.json, the line, its sync and head.
  expect(kills).toBeGreaterThanOrEqual(9);
});

test.for([
  ["a text", (line) => line.replace(/"subject":"./, '"subject":"#')],
  ["the format", (line) => line.replace('"v":1', '"v":3')],
  ["the number", (line) => line.replace('"seq":5', '"seq":9')],
])("a later change to %s in a line of format 1 is noticed, and loses nothing", async ([, edit], { box }) => {
  const then = restore(box);
  await box.json("send --subject New", then);
  const { tasks } = await contentsOf(box, then);
  const journal = join(box.data, "activity.jsonl");
  const lines = journalLines(box);
  expect(edit(lines[4])).not.toBe(lines[4]);
  box.write(journal, `${lines.with(4, edit(lines[4])).join("\n")}\n`);
  utimesSync(journal, 1, 1);
  expect((await doctor(box, [], then)).of("journal")).toEqual([finding("failure", "entry 5 is missing")]);
  await box.json("clean", then);
  keepOnlyTheJournal(box.data);
  expect((await contentsOf(box, then)).tasks).toEqual(tasks);
});

test.for([
  ['"v":1,"seq":19', '"v":3,"seq":19'],
  ['"seq":19,', '"seq":79,'],
])("a journal of format 1 in which %s had become %s loses only that commit", async ([from, to], { box }) => {
  const then = restore(box, keepOnlyTheJournal);
  box.write(join(box.data, "activity.jsonl"), box.read("activity.jsonl").replace(from, to));
  const { stdout, stderr } = await box.run("board --all --as devin --json", then);
  expect(stderr).toContain("entry 19 is missing or unreadable");
  expect(JSON.parse(stdout)).toMatchObject(answers["board --all"]);
});

test("what only the derived files of format 1 still hold is kept", async ({ box }) => {
  const then = restore(box);
  rmSync(join(box.data, "activity.jsonl"));
  await box.json("clean", then);
  keepOnlyTheJournal(box.data);
  const outline = ({ tasks }) => tasks.map(({ id, subject, status }) => [id, subject, status]);
  expect(outline(await box.json("board --all --as devin", then))).toEqual(outline(answers["board --all"]));
});

test.for([
  ["journal", keepOnlyTheJournal],
  ["derived files", (data) => rmSync(join(data, "activity.jsonl"))],
])(
  "the fields of tasks that have been renamed since are read from the %s of format 1",
  async ([, prepare], { box }) => {
    const then = restore(box, prepare);
    const { tasks } = JSON.parse(readFileSync(join(FOLDER, "data", "board.json"), "utf8"));
    const renamed = tasks.filter(({ open, job }) => open || job).map(({ id, open, job }) => [id, open, job]);
    expect(renamed).toHaveLength(5);
    await box.json("send --subject New --to helper --no-wake", then);
    const kept = snapshotOf(box).tasks.filter(({ unassigned, runId }) => unassigned || runId);
    expect(kept.map(({ id, unassigned, runId }) => [id, unassigned, runId])).toEqual(renamed);
    expect((await contentsOf(box, then)).tasks.find(({ id }) => id === "22")).toMatchObject({ open: true });
  },
);

test("a task in the archive of format 1 keeps its run when the journal is lost", async ({ box }) => {
  const then = restore(box, (data) => rmSync(join(data, "activity.jsonl")));
  const shard = JSON.parse(box.read("archive/tasks-0.json"));
  shard.records[0].value.job = "run-50";
  box.write(join(box.data, "archive", "tasks-0.json"), JSON.stringify(shard));
  await box.json("clean", then);
  keepOnlyTheJournal(box.data);
  expect(await box.json(`show ${shard.records[0].key}`, then)).toMatchObject({ runId: "run-50" });
});

test("a process of format 1 that still runs keeps what it wrote first, and spoils nothing afterwards", async ({
  box,
}) => {
  const then = restore(box);
  const writeAsBefore = (last, name) => {
    const commit = { v: 1, seq: last.seq + 1, id: name, prev: last.id, at: last.at, actor: last.actor };
    appendFileSync(
      join(box.data, "activity.jsonl"),
      `${JSON.stringify({ ...commit, events: [{ type: "agent.added", name }] })}\n`,
    );
  };
  const last = () => JSON.parse(journalLines(box).at(-1));
  await box.json("board --as devin", then);
  writeAsBefore(last(), "early");
  const seen = last();
  const { id } = await box.json("send --subject New", then);

  // It was paused after it had decided, and another between its sync and its derived files.
  writeAsBefore(seen, "late");
  for (const name of ["board.json", "head", "archive"])
    cpSync(join(FOLDER, "data", name), join(box.data, name), { recursive: true });
  expect(await box.run(`comment ${id} --body Hello`, then)).toMatchObject({ code: 0, stderr: "" });
  const names = snapshotOf(box).agents.map(({ name }) => name);
  expect([names.includes("early"), names.includes("late")]).toEqual([true, false]);
  await expectJournalToGiveTheRest(box);
});
