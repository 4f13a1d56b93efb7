import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openStore } from "../../src/store/board-store.ts";

/** Every file under a folder, with its bytes. */
export function filesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => lstatSync(join(folder, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "latin1")]));
}

export function snapshotOf(box) {
  return JSON.parse(box.read("board.json"));
}

export function journalLines(box) {
  return box.read("activity.jsonl").split("\n").slice(0, -1);
}

/** Every task that a new command finds, archived or not, as `{ id: subject }`. */
export async function subjects(box, options) {
  const { tasks } = await box.json("board --all", options);
  return Object.fromEntries(tasks.map(({ id, subject }) => [id, subject]));
}

/** Checks that the journal, with no other file, gives the `board.json` and the archive that are there. */
export async function expectJournalToGiveTheRest(box) {
  const folder = join(box.root, "replayed");
  rmSync(folder, { recursive: true, force: true });
  cpSync(join(box.data, "activity.jsonl"), join(folder, "activity.jsonl"));
  const warnings = [];
  const store = openStore(folder, (message) => warnings.push(message));
  await store.refresh();
  await store.mend();
  expect(warnings).toEqual([]);
  expect(derivedFiles(box.data)).toEqual(derivedFiles(folder));
}

/** Leaves out what depends on the order of fields. */
function derivedFiles(folder) {
  const read = (...path) => JSON.parse(readFileSync(join(folder, ...path), "utf8"));
  const { sum, pages, sections, parts, labels, ...board } = read("board.json");
  board.tasks.sort((a, b) => a.id - b.id);
  const names = existsSync(join(folder, "archive")) ? readdirSync(join(folder, "archive")) : [];
  const shards = names
    .filter((name) => name.endsWith(".json"))
    .map((name) => [name, Object.fromEntries(read("archive", name).records.map(({ key, value }) => [key, value]))]);
  return { board, archive: Object.fromEntries(shards) };
}
