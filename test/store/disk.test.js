import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect } from "vitest";
import { expectJournalToGiveTheRest, filesIn, snapshotOf, subjects } from "../support/data-folder.js";
import { strikes, WRITE_STEPS, withFaults } from "../support/faults.js";
import { ago, HOUR, test } from "../support/fixtures.js";

const containing = (text) => expect.stringContaining(text);
const temporaryFiles = (box) => Object.keys(filesIn(box.data)).filter((name) => name.endsWith(".tmp"));

async function errorOf(running) {
  const { code, stdout } = await running;
  expect(code, stdout).toBe(1);
  return JSON.parse(stdout).error;
}

const NO_LOCK = { call: "open", file: "board.json.lock", error: "ENOSPC" };

describe("a full disk gives a clear error and the old state when the append writes", () => {
  const appends = { nothing: { error: "ENOSPC" }, "a part": { bytes: 70 }, "all but the newline": { bytes: -1 } };
  for (const [title, effect] of Object.entries(appends)) {
    test(title, async ({ box }) => {
      await box.json("send --subject first");
      const env = withFaults(NO_LOCK, { call: "mkdir", error: "ENOSPC" }, { ...WRITE_STEPS.appending, ...effect });
      expect(await errorOf(box.run("send --subject refused --json", { env }))).toMatchObject({
        code: "STORE_UNAVAILABLE",
        message: `There is no room left on the disk that holds ${box.data} (ENOSPC). Nothing was stored.`,
      });
      expect(await subjects(box, { env })).toEqual({ 1: "first" });
      expect(await box.run("send --subject second")).toMatchObject({ code: 0, stderr: "" });
      expect(await subjects(box)).toEqual({ 1: "first", 2: "second" });
    });
  }
});

describe("after the append a write succeeds, once and with a warning, despite", () => {
  const faults = {
    "no room for head": { ...WRITE_STEPS["writing head"], error: "ENOSPC" },
    "no room for board.json": { ...WRITE_STEPS["writing board.json"], error: "ENOSPC" },
    "a rename that keeps failing": { ...WRITE_STEPS["renaming board.json"], error: "EPERM" },
  };
  for (const [title, fault] of Object.entries(faults)) {
    test(title, async ({ box }) => {
      await box.json("send --subject first");
      const env = withFaults(fault);
      expect(await box.run("send --subject second", { env })).toMatchObject({
        code: 0,
        stderr: containing("Stored, but board.json is behind"),
      });
      expect(temporaryFiles(box)).toEqual([]);
      expect(await subjects(box, { env })).toEqual({ 1: "first", 2: "second" });
      await box.json("board");
      await expectJournalToGiveTheRest(box);
    });
  }

  test("no room for the archive", async ({ box }) => {
    for (const command of ["send --subject first --key k", "cancel 1"]) await box.json(command);
    const env = withFaults({ call: "writeFile", file: "keys-", error: "ENOSPC" });
    expect(await box.run("clean --all", { env })).toMatchObject({ code: 0, stderr: containing("Stored, but") });
    expect(await box.json("send --subject again --key k")).toMatchObject({ id: "1" });
    await expectJournalToGiveTheRest(box);
  });
});

test("a rename that fails a few times with EPERM is repeated without a word", async ({ box }) => {
  const result = await box.run("send --subject first", {
    env: withFaults({ call: "rename", error: "EPERM", times: 3 }),
  });
  expect(result).toMatchObject({ code: 0, stderr: "[fault at rename]\n".repeat(3) });
  expect(snapshotOf(box).tasks).toMatchObject([{ subject: "first" }]);
});

for (const [what, call] of Object.entries({ "the journal": "fdatasync", "a new journal's folder": "fsync" })) {
  test(`when ${what} cannot be synced the write may be stored, and repeating its key is safe`, async ({ box }) => {
    const env = withFaults({ call, error: "EIO" });
    // The repeat appends nothing, but must not vouch for a line that is still not synced.
    for (const _ of ["first try", "repeat"]) {
      expect(await errorOf(box.run("send --subject first --key k --json", { env }))).toMatchObject({
        code: "MAYBE_STORED",
        message: containing("It may be stored."),
      });
    }
    expect(fs.existsSync(join(box.data, "board.json"))).toBe(false);
    expect(await box.json("send --subject first --key k")).toMatchObject({ id: "1" });
    expect(await subjects(box)).toEqual({ 1: "first" });
  });
}

test("the temporary files of killed writers are removed an hour later", async ({ box }) => {
  for (const command of ["send --subject one", "send --subject two", "cancel 1"]) await box.json(command);
  for (const file of ["tasks-", "board.json"]) {
    const env = withFaults({ call: "rename", file, signal: "SIGKILL" });
    expect(strikes(await box.run("clean --all", { env }))).toBe(1);
  }
  await box.json("cancel 2");
  expect(temporaryFiles(box)).toHaveLength(2);
  await box.json("clean --all", { env: ago(-2 * HOUR) });
  expect(temporaryFiles(box)).toEqual([]);
});

describe("with a read-only data folder", () => {
  const NOBODY = { uid: 65_534, gid: 65_534 };
  const tree = (folder) => [folder, ...fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];

  /** Root ignores permissions, so its commands run as somebody else, from copies that this user can reach. */
  function unprivileged(box) {
    if (process.getuid() !== 0) return (command) => box.run(command);
    const program = join(box.root, "dist", "agentbridge.cjs");
    fs.cpSync(dirname(box.program), dirname(program), { recursive: true });
    const isReachable = spawnSync(process.execPath, ["--version"], { ...NOBODY, env: box.env }).status === 0;
    const node = isReachable ? process.execPath : join(box.root, "node");
    if (!isReachable) fs.copyFileSync(process.execPath, node);
    for (const path of tree(box.root)) fs.lchownSync(path, NOBODY.uid, NOBODY.gid);
    return (command) => box.spawn(node, [program, ...command.split(" ")], NOBODY).ended;
  }

  async function whileReadOnly(box, folder, check) {
    const run = unprivileged(box);
    const before = [tree(box.home), filesIn(box.home)];
    const modes = tree(folder).map((path) => [path, fs.statSync(path).mode]);
    for (const [path, mode] of modes) fs.chmodSync(path, mode & ~0o222);
    try {
      await check(run);
    } finally {
      for (const [path, mode] of modes) fs.chmodSync(path, mode);
    }
    expect([tree(box.home), filesIn(box.home)]).toEqual(before);
  }

  const refusalFor = (box) => ({
    code: "STORE_UNAVAILABLE",
    message: `Cannot write to ${box.data} (EACCES). Nothing was stored.`,
    next: containing("writable_roots"),
  });

  test("reads work, even with housekeeping due and board.json spoilt", async ({ box }) => {
    for (const command of ["send --subject old", "cancel 1", "send --subject first --to codex --no-wake"]) {
      await box.json(command, { env: ago(200 * HOUR) });
    }
    fs.truncateSync(join(box.data, "board.json"));
    await whileReadOnly(box, box.data, async (run) => {
      for (const command of ["inbox", "show 2", "board --all", "status", "activity"]) {
        expect(await run(`${command} --as codex`)).toMatchObject({ code: 0, stdout: containing("first"), stderr: "" });
      }
    });
  });

  test("a write names the folder and the remedy, and makes no second board", async ({ box }) => {
    await box.json("send --subject first --key k");
    await whileReadOnly(box, box.data, async (run) => {
      for (const command of ["send --subject second", "claim 1 --as codex", "send --subject first --key k"]) {
        expect(await errorOf(run(`${command} --json`))).toMatchObject(refusalFor(box));
      }
    });
  });

  test("that does not exist yet, the board is empty and a write is refused", async ({ box }) => {
    await whileReadOnly(box, box.home, async (run) => {
      expect(JSON.parse((await run("board --json")).stdout)).toEqual({ tasks: [], total: 0 });
      expect(await errorOf(run("send --subject first --json"))).toMatchObject(refusalFor(box));
    });
  });
});

describe("a symlink in the data folder is not followed:", () => {
  /** Moves a file or folder out of the data folder, and leaves a link to it. */
  function moveOut(box, name) {
    const outside = box.folder("outside");
    fs.renameSync(join(box.data, name), join(outside, "target"));
    fs.symlinkSync(join(outside, "target"), join(box.data, name));
    return outside;
  }

  test("activity.jsonl", async ({ box }) => {
    await box.json("send --subject first");
    const outside = moveOut(box, "activity.jsonl");
    const before = filesIn(outside);
    for (const command of ["board --json", "send --subject second --json"]) {
      expect(await errorOf(box.run(command))).toMatchObject({
        code: "STORE_UNAVAILABLE",
        next: containing("Symlinks"),
      });
    }
    expect(filesIn(outside)).toEqual(before);
  });

  for (const name of ["board.json", "head", "archive", "archive/tasks-0.json", "sessions", "sessions/human.name"]) {
    test(name, async ({ box }) => {
      for (const command of ["send --subject one", "cancel 1", "clean --all"]) await box.json(command);
      const outside = moveOut(box, name);
      const state = () => [filesIn(outside), fs.statSync(join(outside, "target")).mtimeMs];
      const before = state();
      for (const command of ["send --subject two --as codex", "cancel 2", "clean --all"]) await box.json(command);
      expect(await subjects(box)).toEqual({ 1: "one", 2: "two" });
      expect(state()).toEqual(before);
    });
  }
});
