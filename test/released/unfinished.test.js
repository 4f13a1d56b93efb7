// format-1/unfinished.json is a home folder as format 1 left it when the machine went down. Run 1 has left its edit in a
// worktree, workflow 2 waits for an approval, and workflow 6 was killed while an agent did its second step.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { thisProcess } from "../../src/system/process-table.ts";
import { ago } from "../support/fixtures.js";
import { test } from "../support/team.js";
import { READER, statesOf, withGit } from "../workflows/support.js";

const { at, files } = JSON.parse(readFileSync(new URL("format-1/unfinished.json", import.meta.url), "utf8"));

function restore(box, team) {
  withGit(box);
  box.write("shop/a.txt", "one\n");
  // A process of this machine that has gone: no system gives out that pid.
  const gone = JSON.stringify({ pid: 2 ** 23, pidSpace: thisProcess().pidSpace });
  for (const [name, text] of Object.entries(files)) {
    const here = text.replaceAll("@ROOT@", box.root).replace(/\{"pid":\d+,"pidSpace":"[^"]*"\}/g, gone);
    box.write(join(box.home, name), here, 0o600);
  }
  team.program("slow", 'console.log("Thought")', READER);
  Object.assign(box.env, ago(Date.now() - Date.parse(at) - 120_000));
}

const ran = (box, ...steps) => steps.filter((step) => existsSync(join(box.project, step)));

test("a workflow of format 1 that waits for an approval goes on from there", async ({ box, team, expect }) => {
  restore(box, team);
  await box.json("review 4 --verdict approve");
  expect(await box.json("wait 2")).toMatchObject({ status: "completed" });
  expect(ran(box, "first", "last")).toEqual(["last"]);
});

test("a workflow of format 1 that was killed in a run resumes at that step", async ({ box, team, expect }) => {
  restore(box, team);
  await box.run("wait 6");
  expect(await box.json("runs show run-16")).toMatchObject({ status: "lost" });
  expect(statesOf(await box.json("workflow resume 6"))).toEqual([
    "early completed",
    "think completed",
    "late completed",
  ]);
  expect(ran(box, "early", "late")).toEqual(["late"]);
});

test("a run of format 1 still has its worktree and its patch", async ({ box, team, expect }) => {
  restore(box, team);
  const { worktree, text } = await box.json("runs show run-1");
  expect([text, worktree.files]).toEqual(["Edited", ["a.txt"]]);
  execFileSync("git", ["apply", worktree.patch], { cwd: box.project, env: box.env });
  await box.json("runs purge --days 0");
  for (const folder of [box.project, worktree.path]) expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("two\n");
});
