import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Archive } from "../../src/store/replica/archive.ts";
import { test } from "../support/fixtures.js";

const RECORDS = [
  { shelf: "tasks-0", key: "1", value: "first" },
  { shelf: "tasks-1", key: "501", value: "second" },
];
const JOURNAL = {
  holds: () => true,
  replay: (take) => RECORDS.forEach(take),
  isDamaged: () => false,
  erasedAt: () => 0,
};

const at = (seq) => ({ seq, id: "a", start: 0, offset: 0 });

/** An archive that finds its second file missing, which another process then mends before this one has rebuilt it. */
function overtaken(folder) {
  const writer = new Archive(folder, JOURNAL);
  for (const record of RECORDS) writer.add(record, 1);
  writer.save(at(1), 0);
  const path = join(folder, "tasks-1.json");
  const sound = readFileSync(path);
  rmSync(path);
  const holds = () => {
    writeFileSync(path, sound);
    return true;
  };
  return new Archive(folder, { ...JOURNAL, holds }, writer.index);
}

test("a reader that another overtakes in mending a file of the archive still has its records", ({ box }) => {
  expect([...overtaken(join(box.root, "archive")).read("tasks-1")]).toEqual([["501", "second"]]);
});

test("a writer that is overtaken in the same way keeps the earlier records of that file", ({ box }) => {
  const folder = join(box.root, "archive");
  const archive = overtaken(folder);
  archive.add({ shelf: "tasks-1", key: "502", value: "third" }, 2);
  archive.save(at(2), 0);
  expect([...new Archive(folder, JOURNAL, archive.index).read("tasks-1").keys()]).toEqual(["501", "502"]);
});
