import { symlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { until } from "../support/scratch.js";
import { teamTest as test } from "../worktree/repository.js";
import { READER } from "./support.js";

const FIX = ["fix", "worker", "--in-place", "--max-attempts", "1", "--", "node", "-e", "process.exit(1)"];

/** Starts a fix that will fail, and returns once its agent has edited `theirs` and `shared`. */
async function atWork({ box, shop, team }) {
  shop.commit({ theirs: "", shared: "", mine: "" });
  team.agent("worker", [[{ write: "theirs" }, { write: "shared" }, { gate: "go" }, { say: "Tried" }]], READER);
  const fix = box.start(FIX);
  await team.reached("go");
  return fix;
}

test("a fix that fails takes back nobody else's edits, and says how to take back its own", async ({
  box,
  shop,
  team,
}) => {
  const fix = await atWork({ box, shop, team });
  const before = shop.write({ mine: "edited", shared: "worker\nand I\n", new: "another agent's" }).files();
  team.open("go");
  const { code, stderr } = await fix.ended;
  expect([code, shop.files()]).toEqual([1, before]);
  expect(stderr).toContain('"mine", "new", "shared", "theirs"');
  await box.json(/snapshot rollback \w+ --files PATH/.exec(stderr)[0].replace("PATH", "theirs"));
  expect(shop.files()).toEqual({ ...before, theirs: "644 " });
});

test("a fix that fails writes nothing over another branch, and offers no command that would", async ({
  box,
  shop,
  team,
}) => {
  const fix = await atWork({ box, shop, team });
  shop.git("switch", "-q", "-c", "other");
  shop.commit({ mine: "of the other branch" });
  team.open("go");
  const { stderr } = await fix.ended;
  expect(shop.git("status", "--porcelain")).toBe("");
  expect(stderr).toContain("HEAD has moved");
  expect(stderr).not.toMatch(/rollback \w+`/);
});

test("no courier rolls back a fix that was killed as it ended", async ({ box, shop, team }) => {
  const fix = await atWork({ box, shop, team });
  // The next git that it starts is for its ending.
  const git = join(box.bin, "git");
  unlinkSync(git);
  box.write(git, `#!/bin/sh\nkill -9 ${fix.pid}\n`, 0o755);
  team.open("go");
  expect((await fix.ended).signal).toBe("SIGKILL");
  await team.settled();
  unlinkSync(git);
  symlinkSync(which.sync("git"), git);

  const before = shop.commit({ mine: "new work", new: "new work" }).files();
  await box.json("send --subject Elsewhere", { cwd: box.repository("other") });
  await until(async () => (await team.task("1")).status === "failed");
  await team.settled();
  expect(shop.files()).toEqual(before);
});
