// On a disk that ignores letter case and has times of whole seconds.
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { stageOf, surprises, writtenOf } from "../../../src/worktree/trees/write-files.ts";
import { test as landingTest } from "../../landing/fixtures.js";
import { CHECKOUT } from "../../support/scratch.js";

const test = landingTest.extend({
  disk: async ({ box, crew, skip }, use) => {
    mkdirSync(crew.state, { recursive: true });
    const script = join(CHECKOUT, "test/real/systems/disk.py");
    const mounts = [box.project, crew.state].map((folder) =>
      box.spawn("/usr/bin/python3", [script, folder], { cwd: "/", env: { PATH: "/usr/bin:/usr/sbin:/bin:/sbin" } }),
    );
    const starts = await Promise.all(mounts.map((one) => Promise.race([once(one.stdout, "data"), one.ended])));
    const failed = starts.find((start) => !Array.isArray(start));
    if (!failed) await use();
    for (const mount of mounts) mount.kill();
    await Promise.all(mounts.map(({ ended }) => ended));
    skip(/^fuse(rmount)?: /m.test(failed?.stderr ?? ""), `no disk can be mounted here: ${failed?.stderr}`);
    expect(failed).toBeUndefined();
  },
});

test("reservations ignore letter case, in wildcards and for files that do not exist yet", async ({ box, disk: _ }) => {
  box.configure({ reservations: { onOverlap: "refuse" } });
  await box.json("reserve New.ts docs/*.MD --as codex");
  expect((await box.run("reserve new.TS --as gemini")).code).toBe(4);
  const fields = { tool_name: "Write", tool_input: { file_path: join(box.project, "Docs/a.md") } };
  expect((await box.hook("claude", "PreToolUse", "s1", { fields })).stdout).toContain("reserved by codex");
  await box.json("unreserve NEW.ts --as codex");
  await box.json("reserve new.TS --as gemini");
});

test("a change of letter case lands, and an ignored file that is edited at once is kept", async ({
  box,
  crew,
  shop,
  team,
  disk: _,
}) => {
  shop.git("config", "core.ignoreCase", "true");
  shop.commit({ "Lib/x": "x", "Docs/a": "a", "Docs/b": "b" }).write({ ".env": "A=1" });
  // As when it was committed on Linux.
  shop.git("update-index", "--force-remove", "Docs/b");
  shop.git("update-index", "--add", "--cacheinfo", `100644,${shop.git("rev-parse", "HEAD:Docs/b").trim()},docs/b`);
  const job = crew.job("rename", ({ require, write }) => {
    write({ ".env": "A=2" });
    require("node:fs").renameSync("a.txt", "A.txt");
    require("node:fs").renameSync("Lib", "lib");
  });
  const task = await crew.finish(job);
  await team.settled();
  expect(task.status, JSON.stringify(task.thread)).toBe("completed");
  const names = () =>
    readdirSync(box.project)
      .filter((name) => /^(a\.txt|lib|docs)$/i.test(name))
      .sort();
  expect(names()).toEqual(["A.txt", "Docs", "lib"]);
  expect((await box.run("diff 1 --stat")).stdout).not.toMatch(/docs/i);
  const kept = readdirSync(crew.state, { recursive: true }).filter((path) => /^tasks\/.*\/kept\//.test(path));
  expect(kept).toEqual([expect.stringMatching(/\.env$/)]);
  await box.json("undo 1");
  expect(names()).toEqual(["Docs", "Lib", "a.txt"]);
});

test("a change of letter case that has not been written is not taken for written", ({ box, shop, disk: _ }) => {
  const entry = { mode: "100644", id: shop.git("rev-parse", "HEAD:a.txt").trim() };
  const [removal, addition] = [
    { path: "a.txt", from: entry },
    { path: "A.txt", to: entry },
  ];
  const stage = stageOf(box.project, "1", [addition, removal]);
  expect([surprises(stage), writtenOf(stage)]).toEqual([[], []]);
  expect(surprises(stageOf(box.project, "1", [addition]))).toEqual(["A.txt"]);
});

test("a change of letter case lands as a commit, and a snapshot takes it back", async ({
  box,
  crew,
  shop,
  team,
  disk: _,
}) => {
  shop.git("config", "core.ignoreCase", "true");
  const { id } = await box.json("snapshot create");
  const job = crew.job("rename", ({ require }) => require("node:fs").renameSync("a.txt", "A.txt"));
  const task = await crew.finish(job, "--land", "commit");
  await team.settled();
  expect(task.status, JSON.stringify(task.thread)).toBe("completed");
  expect([shop.git("ls-files", "?.txt"), shop.git("status", "--porcelain")]).toEqual(["A.txt\nb.txt\n", ""]);
  expect(readdirSync(box.project)).toContain("A.txt");
  await box.json(["snapshot", "rollback", id]);
  expect(readdirSync(box.project)).toContain("a.txt");
});
