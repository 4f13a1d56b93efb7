import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { at, blockedBy, contentsOf, iso, issue, jsonLines } from "./samples.js";

const load = (box, issues, flags = []) => box.json(["import", "-", ...flags], { input: jsonLines(issues) });

test("an issue keeps its words, people, times and labels, and joins its repository's project", async ({ box }) => {
  const full = issue("bd-a", {
    description: "What",
    design: "How",
    status: "closed",
    priority: 0,
    issue_type: "bug",
    labels: ["ui", "cart"],
    created_by: "Ann Lee",
    assignee: "codex",
    created_at: "2026-03-01T02:00:00.123456789-08:00",
    closed_at: at(7),
    close_reason: "Fixed",
    comments: [{ author: "codex", text: "On it", created_at: at(2) }],
    dependencies: [{ depends_on_id: "bd-epic", type: "parent-child" }],
  });
  box.write(join(box.repository("site"), ".beads", "issues.jsonl"), jsonLines([full]));
  await box.json(["import", join(box.root, "site")]);
  expect(await box.json("show bd-a --project site")).toMatchObject({
    status: "completed",
    project: "site",
    priority: "blocker",
    from: "ann-lee",
    to: "codex",
    body: "What\n\n## Design\n\nHow",
    result: "Fixed",
    after: [],
    createdAt: "2026-03-01T10:00:00.123Z",
    thread: [
      { kind: "comment", body: "On it", at: iso(2) },
      { kind: "result", at: iso(7) },
    ],
    origin: { source: "beads", details: { issue_type: "bug", labels: "ui, cart", "parent-child": "bd-epic" } },
  });
});

test("what beads had set aside cannot be claimed until it is released", async ({ box }) => {
  const { byStatus, notes } = await load(box, [
    issue("bd-a", { status: "deferred" }),
    issue("bd-b", { status: "blocked", ...blockedBy("bd-c") }),
    issue("bd-c", { status: "in_progress" }),
    issue("bd-d", { status: "tombstone" }),
  ]);
  expect(byStatus).toEqual({ input_required: 1, pending: 1, working: 1 });
  expect(notes).toEqual(["Left out: 1 deleted issue."]);
  expect((await box.run("claim bd-a --as codex")).code).toBe(4);
  expect((await box.run("claim bd-b --as codex")).stderr).toContain("waits for task 3");

  await box.json("answer bd-a --body Now");
  await box.json("claim bd-c --as codex");
  await box.json("done bd-c --as codex --no-wake");
  for (const id of ["bd-a", "bd-b"]) expect((await box.json(["claim", id, "--as", "codex"])).status).toBe("working");
});

test("only what beads offers as work is ready, and a child goes ahead once its epic may", async ({ box }) => {
  const link = (type, id) => ({ dependencies: [{ depends_on_id: id, type }] });
  const FUTURE = "2999-01-01T00:00:00Z";
  await load(box, [
    issue("first"),
    issue("epic", blockedBy("first")),
    issue("child", link("parent-child", "epic")),
    issue("grandchild", link("parent-child", "child")),
    issue("whole", blockedBy("part-a", "part-b")),
    issue("part-a", link("parent-child", "whole")),
    issue("part-b", link("parent-child", "whole")),
    issue("gather", link("waits-for", "whole")),
    issue("plan-b", link("conditional-blocks", "first")),
    issue("later", { defer_until: FUTURE }),
    issue("later-child", link("parent-child", "later")),
    issue("due", { defer_until: at(0) }),
    issue("note", { status: "pinned" }),
    issue("beside-note", blockedBy("note")),
    issue("flagged", { pinned: true }),
    issue("wisp", { ephemeral: true }),
    issue("own-status", { status: "triage" }),
    ...["agent", "molecule", "gate"].map((issue_type) => issue(issue_type, { issue_type })),
  ]);
  const ready = async () => (await box.json("board --ready")).tasks.map(({ subject }) => subject.slice(6)).sort();
  const always = ["beside-note", "due", "part-a", "part-b"];
  expect(await ready()).toEqual([...always, "first"].sort());
  expect((await box.json("show later-child")).thread.at(-1).body).toContain("deferred until 2999-01-01");

  await box.json("claim first --as codex");
  await box.json("done first --as codex --no-wake");
  expect(await ready()).toEqual([...always, "epic", "child", "grandchild", "plan-b"].sort());
});

test("a later import adds only what is new, links it to what is here, and names what is nowhere", async ({ box }) => {
  await load(box, [issue("bd-a"), issue("bd-b")]);
  const report = await load(box, [
    issue("bd-b", { title: "Renamed", updated_at: at(30) }),
    issue("bd-c", blockedBy("bd-a", "bd-gone")),
  ]);
  expect(report).toMatchObject({ tasks: 1, held: 1, skipped: { tasks: 1 } });
  expect(report.notes).toEqual([
    expect.stringContaining('"bd-c" on "bd-gone"'),
    expect.stringContaining("Not updated: 1 task"),
  ]);
  expect(await box.json("show bd-c")).toMatchObject({
    blockedBy: ["1"],
    origin: { details: { missingDependencies: "bd-gone" } },
  });
});

test("two repositories may have used one id, and the index of old ids can be rebuilt", async ({ box }) => {
  await load(box, [issue("bd-1")]);
  await load(box, [issue("bd-1", { created_at: at(5) })]);
  for (const name of ["archive", "board.json"]) rmSync(join(box.data, name), { recursive: true });
  expect(await box.run("show bd-1")).toMatchObject({ code: 2, stderr: expect.stringContaining("tasks 1, 2 all had") });
});

test("a file from Windows, with a line that a merge doubled, reads like a clean one", async ({ box }) => {
  const lines = jsonLines([issue("bd-a", { title: "New", updated_at: at(9) }), issue("bd-a"), issue("bd-b")]);
  await box.json("import -", { input: `\ufeff\r\n${lines.replaceAll("\n", "\r\n\r\n").trimEnd()}` });
  expect((await contentsOf(box)).tasks.map(({ subject }) => subject)).toEqual(["New", "Issue bd-b"]);
});

test("a status of one's own is reported, and a time may be spelled as a database does", async ({ box }) => {
  const { notes } = await load(box, [issue("bd-a", { status: "shipped", closed_at: "2026-03-01 11:07:00+0100" })]);
  expect(notes).toEqual(['The status "shipped" has no match here, and becomes completed.']);
  expect((await box.json("show bd-a")).thread).toMatchObject([{ kind: "result", at: iso(7) }]);
});

test("a dry run counts as the import does, and writes nothing", async ({ box }) => {
  const issues = [issue("bd-a", { created_by: "ann" }), issue("bd-b", blockedBy("bd-a"))];
  const preview = await load(box, issues, ["--dry-run"]);
  expect(preview).toMatchObject({ dryRun: true, tasks: 2, dependencies: 1 });
  expect(existsSync(box.data)).toBe(false);
  expect(await load(box, issues)).toEqual({ ...preview, dryRun: false });
});

test("two imports at once add each task once", async ({ box }) => {
  const issues = Array.from({ length: 30 }, (_, index) => issue(`bd-${index}`));
  const reports = await Promise.all([load(box, issues), load(box, issues)]);
  expect(reports.map(({ tasks }) => tasks).sort((a, b) => a - b)).toEqual([0, 30]);
  expect((await box.json("board")).total).toBe(30);
});
