import { join } from "node:path";
import { expect } from "vitest";
import { ago, DAY } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";
import { blockedBy, issue, jsonLines, pretty, v1Task } from "./samples.js";

test("an import wakes nobody, but a task that it held back is delivered once it is released", async ({ box, team }) => {
  team.agent("worker", [["claim 2", ...FINISH.slice(1)]]);
  const input = jsonLines([
    issue("bd-a", { assignee: "codex", status: "in_progress" }),
    issue("bd-b", { assignee: "worker", ...blockedBy("bd-a") }),
    issue("bd-c", { assignee: "worker" }),
  ]);
  await box.json("import -", { input, env: ago(2 * DAY) });
  expect((await box.run("why bd-c")).stdout).toContain("It was imported, which wakes nobody.");
  await team.settled();
  expect(team.launches).toEqual([]);
  expect((await box.json("inbox --as worker")).tasks.map(({ id }) => id)).toEqual(["3"]);

  await box.json("done 1 --as codex --result Ready");
  await until(async () => (await team.task("2")).status === "completed");
  expect(team.launches).toHaveLength(1);
});

test("nothing is launched in a folder that only an import has named", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  box.write("site-data/project.json", pretty({ id: "site", workspace: box.repository("site") }));
  box.write("site-data/board.json", pretty({ tasks: [v1Task("aaa", { to: "worker" })] }));
  await box.json(["import", join(box.root, "site-data")]);
  await team.send("worker", ["--project", "site"]);
  await team.settled();
  expect(team.launches).toEqual([]);
  expect((await box.json("show 2 --project site")).delivery.waiting[0].reason).toContain("is not a known folder");
});
