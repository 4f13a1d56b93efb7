import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { at, blockedBy, issue, journalOf, jsonLines, pretty, v1Task } from "./samples.js";

const good = jsonLines([issue("bd-a")]);
const afterGood = (fields) => good + jsonLines([issue("bd-b", fields)]);
const board = (...tasks) => `{"version": 1, "tasks": [\n${tasks.map((task) => JSON.stringify(task)).join(",\n")}\n]}`;
const v2 = (tables) => pretty({ format: "agent-bridge-v2-export", tasks: [], ...tables });

test.for([
  ["a torn line", `${good}\n{"id": "bd-b", "ti`, ", line 3: not valid JSON"],
  ["a torn first line", `{"id": "bd-b"\n${good}`, ", line 1: not valid JSON"],
  ["a merge conflict", `${good}<<<<<<< HEAD\n${good}`, ', line 2: not valid JSON (invalid symbol, at "<<<<<<< HEAD")'],
  ["a missing field", afterGood({ title: undefined }), ", line 2: title is missing"],
  [
    "a time without a zone",
    afterGood({ created_at: "2026-03-01T10:00:00" }),
    ", line 2: created_at must be a time with its zone",
  ],
  [
    "a day that does not exist",
    afterGood({ updated_at: "2026-02-30T10:00:00Z" }),
    ", line 2: updated_at must be a time",
  ],
  [
    "a text over the limit",
    afterGood({ description: "x".repeat(512 * 1024 + 1) }),
    ", line 2: description must be at most 512 KiB",
  ],
  [
    "a body of too many parts",
    afterGood({ design: "x".repeat(300_000), notes: "x".repeat(300_000) }),
    ", line 2: its texts add up to over 512 KiB",
  ],
  ["one id for two issues", afterGood({ id: "bd-a", created_at: at(5) }), ', line 2: another issue has the id "bd-a"'],
  [
    "a cycle",
    good + jsonLines([issue("bd-b", blockedBy("bd-c")), issue("bd-c", blockedBy("bd-b"))]),
    ", line 2: these tasks wait for each other, so none could start: bd-b → bd-c → bd-b",
  ],
  [
    "an unknown state",
    board(v1Task("a"), v1Task("b", { status: "\u001b[2J" })),
    ", line 3: tasks[1].status must be one of pending,",
  ],
  ["one id for two tasks", board(v1Task("a"), v1Task("a")), ', line 3: the id "a" is used twice'],
  ["a row of no task", v2({ task_artifacts: [{ task_id: "x", path: "a" }] }), ', line 5: there is no task "x"'],
  [
    "a broken column",
    v2({ agents: [{ name: "a", capabilities_json: "[" }] }),
    ", line 7: agents[0].capabilities_json must be valid JSON",
  ],
  ["other JSON", '{"name": "shop"}', " is JSON, but in no format"],
  ["an empty file", "\n", " is empty"],
  ["Latin-1", Buffer.from(`é${good}`, "latin1"), " is not UTF-8 text"],
])("%s is named, and nothing is stored", async ([, content, message], { box }) => {
  const file = box.write("input", content);
  const { code, stderr } = await box.run(["import", file]);
  expect(stderr).toContain(file + message);
  expect(stderr).not.toContain("\u001b");
  expect(code).toBe(2);
  expect(journalOf(box)).toBeUndefined();
});

test("one bad file stops the whole of a folder", async ({ box }) => {
  box.write("old/projects/a/board.json", board(v1Task("a")));
  const bad = box.write("old/projects/b/archive.json", pretty([v1Task("b", { from: 7 })]));
  expect((await box.run(["import", join(box.root, "old")])).stderr).toContain(
    `${bad}, line 6: [0].from must be text, not 7`,
  );
  expect(journalOf(box)).toBeUndefined();
});

test("a path that is missing, holds no board or is too large is refused", async ({ box }) => {
  expect((await box.run("import nothing.json")).stderr).toContain("nothing.json cannot be read (ENOENT)");
  expect((await box.run(["import", box.bin])).stderr).toContain("holds no projects folder");
  truncateSync(box.write("huge", ""), 384 * 1024 * 1024 + 1);
  expect((await box.run(["import", join(box.root, "huge")])).stderr).toContain("limit of 384 MiB");
});
