// format-1/ is a data folder as format 1 wrote it, in the course of a day of all kinds of work, and answers.json is what commands then
// said of it. Neither may ever be changed. A new format gets a folder of its own.
import { cpSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { ago, test } from "../support/fixtures.js";

const FOLDER = fileURLToPath(new URL("format-1", import.meta.url));
const { at, answers } = JSON.parse(readFileSync(join(FOLDER, "answers.json"), "utf8"));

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

test.for([
  ["as it was left", restoreSeals],
  ["as a copy", () => {}],
  ["from its journal alone", keepOnlyTheJournal],
])("a data folder of format 1 opens whole, %s, and can be written to", async ([, prepare], { box }) => {
  cpSync(join(FOLDER, "data"), box.data, { recursive: true });
  prepare(box.data);
  box.configure({ wake: { enabled: false } });
  // Or housekeeping would find everything overdue.
  const then = { cwd: box.home, env: ago(Date.now() - Date.parse(at)) };
  for (const [command, answer] of Object.entries(answers)) {
    const { stdout, stderr } = await box.run(`${command} --as devin --json`, then);
    expect([JSON.parse(stdout), stderr], command).toMatchObject([answer, ""]);
  }
  const { id } = await box.json("send --subject New", then);
  expect(Number(id)).toBeGreaterThan(Math.max(...answers["board --all"].tasks.map((task) => Number(task.id))));
  expect(await box.json("send --subject Again --key once --project shop", then)).toMatchObject({ subject: "Archived" });
});
