// An import of more than one commit. The rules of each source are tested on small ones.
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { expectJournalToGiveTheRest, journalLines, snapshotOf } from "../support/data-folder.js";
import { resume, withFaults } from "../support/faults.js";
import { test } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { blockedBy, contentsOf, iso, issue, jsonLines } from "./samples.js";

const bodyOf = (n, length) => `${n} ${"é".repeat(length / 2)} end`;
const APPEND = { call: "write", file: "activity.jsonl" };

/** Each of the first ten waits for one of the last ten, which would be stored later if ids decided. */
function issues(total, length = 4000) {
  const waits = (n) => (n < 10 ? blockedBy(`bd-${total - 1 - n}`) : {});
  const fields = (n) => ({ assignee: "codex", description: bodyOf(n, length), ...waits(n) });
  return Array.from({ length: total }, (_, n) => issue(`bd-${n}`, fields(n)));
}

/** What must be the same however the import went, by old ids. */
async function outcomeOf(box) {
  const { tasks } = await contentsOf(box);
  const oldIds = new Map(tasks.map(({ id, origin }) => [id, origin?.id]));
  const outline = ({ origin, body, after = [] }) => [origin.id, body, after.map((id) => oldIds.get(id))];
  return tasks.flatMap((task) => (task.origin ? [outline(task)] : [])).sort();
}

const expected = (list) =>
  list
    .map(({ id, description, dependencies = [] }) => [id, description, dependencies.map((one) => one.depends_on_id)])
    .sort();

/** Starts an import, and lets `meanwhile` work between its first commit and its second. */
async function interrupted(box, file, meanwhile) {
  // Without a folder, the first commit would take no lock.
  await box.json("agents add tester");
  const child = box.start(["import", file], {
    env: withFaults({ call: "unlink", file: "board.json.lock", isAfter: true, signal: "SIGSTOP", times: 1 }),
  });
  await until(() => child.output.stderr.includes("[fault at"));
  await meanwhile().finally(() => void resume(child));
  return child.ended;
}

test("one that outgrows memory has short lines, archives what is finished, and is whole", async ({ box }) => {
  const list = issues(1500, 3400).map((one, n) => (n >= 100 && n < 400 ? { ...one, status: "closed" } : one));
  const file = box.write("issues.jsonl", jsonLines(list));
  const env = { TMPDIR: box.folder("tmp") };
  const refused = await box.run(["import", file], { env: { TMPDIR: join(box.root, "nowhere") } });
  expect(refused.stderr).toContain("set TMPDIR");
  expect(existsSync(join(box.data, "activity.jsonl"))).toBe(false);

  expect(await box.json(["import", file], { env })).toMatchObject({ tasks: 1500, archived: 200, held: 10 });
  expect(readdirSync(env.TMPDIR)).toEqual([]);
  expect(Math.max(...journalLines(box).map((line) => Buffer.byteLength(line)))).toBeLessThan(48 * 1024);
  expect(snapshotOf(box).sections.some(([label]) => label.packed)).toBe(true);
  expect(await box.json("show bd-1200 --full")).toMatchObject({ id: "1201", body: bodyOf(1200, 3400) });
  expect(await outcomeOf(box)).toEqual(expected(list));
  await box.json("claim bd-1499 --as codex");
  await box.json("done bd-1499 --as codex --no-wake --result Done");
  expect((await box.json("show bd-0")).blockedBy ?? []).toEqual([]);
});

test.for([
  ["killed in the middle of a line", { ...APPEND, skip: 3, bytes: 5000, signal: "SIGKILL" }, "[fault at"],
  ["stopped by a full disk", { ...APPEND, skip: 3, bytes: 5000 }, /no room left.*has stopped after \d+ of its 60/s],
])("one that is %s is completed by the same command", async ([, fault, message], { box }) => {
  const list = issues(60);
  const file = box.write("issues.jsonl", jsonLines(list));
  const { code, stderr } = await box.run(["import", file], { env: withFaults(fault) });
  expect(code).not.toBe(0);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain("Nothing was stored");
  const begun = await outcomeOf(box);
  expect(expected(list)).toEqual(expect.arrayContaining(begun));

  expect((await box.json("send --subject Between")).id).toBe("61");
  expect(await box.json(["import", file])).toMatchObject({
    tasks: 60 - begun.length,
    skipped: { tasks: begun.length },
  });
  expect(await outcomeOf(box)).toEqual(expected(list));
});

test("an export keeps its ids, although its import was killed and the board has been used since", async ({ box }) => {
  await box.json("import -", { input: jsonLines(issues(60)) });
  await box.json("memory add Tabs");
  const [file, before] = [join(box.root, "backup.json"), await contentsOf(box)];
  await box.json(["export", file]);
  rmSync(box.data, { recursive: true });

  const killed = await box.run(["import", file], { env: withFaults({ ...APPEND, skip: 2, signal: "SIGKILL" }) });
  expect(killed.signal).toBe("SIGKILL");
  expect((await box.json("send --subject Between")).id).toBe("62");
  await box.json(["import", file]);
  const { tasks, posts } = await contentsOf(box);
  expect([tasks.slice(0, -1), posts]).toEqual([before.tasks, before.posts]);
  await expectJournalToGiveTheRest(box);
});

test("others write meanwhile, and a task that they finish holds nothing back", async ({ box }) => {
  const list = issues(60).map(({ dependencies, ...one }, n) => ({ ...one, ...(n >= 58 && blockedBy(`bd-${n - 58}`)) }));
  const { code } = await interrupted(box, box.write("issues.jsonl", jsonLines(list)), async () => {
    expect((await box.json("send --subject Between")).id).toBe("61");
    for (const command of ["claim bd-0 --as codex", "done bd-0 --as codex --no-wake --result Done", "clean --all"])
      await box.json(command);
  });
  expect(code).toBe(0);
  expect((await box.json("show bd-58")).blockedBy ?? []).toEqual([]);
  expect((await box.json("show bd-59")).blockedBy).toEqual(["2"]);
  expect(await outcomeOf(box)).toEqual(expected(list));
});

test("of two imports of one file at once, the earlier gives way, and nothing is there twice", async ({ box }) => {
  const list = issues(60);
  const file = box.write("issues.jsonl", jsonLines(list));
  const { code, stderr } = await interrupted(box, file, () => box.json(["import", file]));
  expect([code, stderr]).toEqual([4, expect.stringContaining("Another import has begun")]);
  expect(await outcomeOf(box)).toEqual(expected(list));
});

test("a journal of format 1 in which a large import is one line opens whole", async ({ box }) => {
  const events = Array.from({ length: 2100 }, (_, n) => {
    const record = {
      ...{
        id: `${n + 1}`,
        status: "pending",
        subject: `Issue ${n}`,
        body: bodyOf(n, 1200),
        from: "human",
        to: "codex",
      },
      ...{ project: null, priority: "normal", permissions: "edit", delivery: "queued" },
      ...{ createdAt: iso(0), updatedAt: iso(0), origin: { source: "beads", id: `bd-${n}` } },
    };
    return { type: "task.imported", task: record.id, record };
  });
  events.push({ type: "board.imported", format: "beads", advisors: [] });
  const commit = { v: 1, seq: 1, id: "first", prev: null, at: iso(0), actor: { name: "human" }, events };
  mkdirSync(box.data);
  appendFileSync(join(box.data, "activity.jsonl"), `${JSON.stringify(commit)}\n`);
  expect(await box.json("show bd-2099 --full")).toMatchObject({ id: "2100", body: bodyOf(2099, 1200) });
  expect((await contentsOf(box)).tasks.map(({ body }) => body)).toEqual(
    events.flatMap((one) => one.record?.body ?? []),
  );
});
