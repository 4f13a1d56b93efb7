import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect } from "vitest";
import which from "which";
import { strikes, withFaults } from "../support/faults.js";
import { test } from "../support/fixtures.js";
import { Scratch } from "../support/scratch.js";
import { contentsOf, issue, journalOf, jsonLines } from "./samples.js";

const LONG = `Größe \u001b[31m\u009b ${"long ".repeat(200)}end`;

describe("a board with some of everything", () => {
  const source = new Scratch();
  const file = join(source.root, "backup.json");
  const there = { cwd: source.project };
  afterAll(() => source.remove());
  beforeAll(async () => {
    symlinkSync(which.sync("git"), join(source.bin, "git"));
    execFileSync(join(source.bin, "git"), ["init", "-q"], { cwd: source.project, env: source.env });
    const run = async (...commands) => {
      for (const command of commands) await source.json(command);
    };
    const send = (...flags) => ["send", "--as", "claude", "--to", "codex", "--no-wake", "--subject", ...flags];
    await run("agents add tester --skills review --strengths careful", "who-coordinates claude");
    await run(send("Archived", "--body", LONG, "--key", "once"), "claim 1 --as codex");
    const files = Array.from({ length: 12 }, (_, index) => `file-${index}.txt`);
    for (const name of files) source.write(join(source.project, name), name);
    await run(["done", "1", "--as", "codex", "--no-wake", "--result", LONG, "--files", ...files], "clean --all");
    await run(send("Asked"), ["question", "2", "--as", "codex", "--no-wake", "--body", LONG]);
    await run(send("Held", "--after", "1,2"));
    await run("checkpoint --as codex --summary Earlier --task 2", "reset");
    await run(["guide", "--to", "codex", "--no-wake", "--directive", LONG], "guidance ack 5 --as codex");
    await run("message --to tester --body Hello", "memory add Tabs", ["export", file]);
  }, 120_000);

  test("comes back the same on an empty board, and a second import adds nothing", async ({ box }) => {
    const report = await box.json(["import", file], there);
    expect(report).toMatchObject({
      tasks: 3,
      archived: 1,
      posts: 4,
      dependencies: 2,
      held: 1,
      ids: { 1: "1", 3: "3" },
    });

    const contents = await contentsOf(box, there);
    expect(contents).toEqual(await contentsOf(source));
    expect(contents.tasks[0]).toMatchObject({ body: LONG, result: LONG, archived: true });
    expect(JSON.parse(contents.tasks[0].code.handIn.manifest)).toHaveLength(12);
    expect(contents.agents).toContainEqual({ name: "tester", skills: ["review"], strengths: "careful" });
    expect(contents).toMatchObject({ coordinators: [{ project: "shop", name: "claude" }], rounds: [{ lastId: 4 }] });
    expect(contents.posts).toMatchObject([
      { kind: "checkpoint", about: "2", closed: { how: "reset" } },
      { body: LONG, receipts: [{ name: "codex", acknowledgedAt: expect.any(String) }] },
      { unseenBy: ["tester"] },
      { kind: "convention" },
    ]);
    const original = await source.json("show 1 --as devin");
    const withoutOutbox = { ...original, delivery: { ...original.delivery, waiting: [] } };
    expect(await box.json("show 1 --as devin", there)).toEqual(withoutOutbox);
    expect(box.read("board.json")).not.toContain("long end");

    const journal = journalOf(box);
    expect(await box.json(["import", file], there)).toMatchObject({ tasks: 0, skipped: { tasks: 3, posts: 4 } });
    expect(journalOf(box)).toBe(journal);
    expect((await box.json("send --as claude --subject Again --key once", there)).id).toBe("1");
  });

  test("adds nothing to the board that it came from", async () => {
    expect(await source.json(["import", file])).toMatchObject({ tasks: 0, posts: 0, agents: 0, projects: 0 });
  });

  test("is renumbered on a used board, whose own items stay as they are", async ({ box }) => {
    await box.json("guide --to claude --directive Mine --no-wake", there);
    await box.json("send --as claude --subject Mine --key once", there);
    expect((await box.json(["import", file], there)).ids).toEqual({ 1: "3", 2: "4", 3: "5" });

    const held = await box.json("show old:3", there);
    expect(held).toMatchObject({ id: "5", after: ["3", "4"], blockedBy: ["4"], origin: { id: "3" } });
    const { posts, tasks, rounds } = await contentsOf(box, there);
    expect(posts.slice(0, 2).map(({ about, closed }) => [about, closed?.how])).toEqual([
      [undefined, undefined],
      ["4", "reset"],
    ]);
    expect(rounds).toEqual([]);
    expect(tasks.map(({ key }) => key)).toEqual(["once", undefined, undefined, undefined]);
    expect((await box.json(["import", file], there)).skipped).toEqual({ tasks: 3, posts: 4 });

    await box.json(["export", join(box.root, "back.json")], there);
    const back = await source.json(["import", join(box.root, "back.json"), "--dry-run"]);
    expect(back).toMatchObject({ tasks: 1, posts: 1, skipped: { tasks: 3, posts: 4 } });
  });

  test("gets another name where a different folder is the project of that name", async ({ box }) => {
    const { stdout } = await box.run(["import", file]);
    expect(stdout).toContain("The project shop is shop-2 here.");
    const { projects } = await contentsOf(box);
    expect(projects).toEqual([
      { name: "shop", root: box.project },
      { name: "shop-2", root: source.project },
    ]);
  });

  test("is private, safe to print, and refused when cut short or from a newer release", async ({ box }) => {
    const text = readFileSync(file, "utf8");
    expect(statSync(file).mode & 0o777).toBe(0o600);
    for (const control of ["\u001b", "\u009b"]) expect(text).not.toContain(control);

    const cut = await box.run("import -", { input: text.slice(0, text.indexOf('"posts":[')) });
    expect(cut).toMatchObject({ code: 2, stderr: expect.stringMatching(/^Standard input, line \d+: not valid JSON/) });
    const newer = await box.run("import -", { input: text.replace('"version":1', '"version":2') });
    expect(newer).toMatchObject({ code: 1, stderr: expect.stringContaining("Upgrade agentbridge") });
    expect(journalOf(box)).toBeUndefined();
  });
});

test("a task that came from beads keeps both old ids through a second move", async ({ box }) => {
  const first = { env: { AGENTBRIDGE_HOME: join(box.home, "first") } };
  await box.json("import -", { ...first, input: jsonLines([issue("bd-a")]) });
  await box.json("send --subject Mine");
  await box.json("import -", { input: (await box.run("export -", first)).stdout });
  for (const id of ["bd-a", "old:1"]) expect((await box.json(["show", id])).id).toBe("2");
});

test("export replaces an export, and anything else only with --force", async ({ box }) => {
  const notes = box.write("out/notes.json", '{"mine": true}');
  expect(await box.run(["export", notes])).toMatchObject({ code: 4, stderr: expect.stringContaining("--force") });
  expect(readFileSync(notes, "utf8")).toBe('{"mine": true}');

  await box.json(["export", notes, "--force"]);
  await box.json("send --subject One");
  expect(await box.json(["export", notes])).toMatchObject({ file: notes, tasks: 1 });
  expect(JSON.parse(readFileSync(notes, "utf8")).tasks).toHaveLength(1);
  expect(readdirSync(join(box.root, "out"))).toEqual(["notes.json"]);

  // As on Windows, while a virus scanner has the file open. Faults strike only paths that start like the data folder's.
  const env = withFaults({ call: "rename", file: `${basename(box.data)}.json`, error: "EPERM", times: 2 });
  const repeated = await box.run(["export", `${box.data}.json`], { env });
  expect([repeated.code, strikes(repeated)]).toEqual([0, 2]);
});

test("export never writes over the board itself, and says why a path will not do", async ({ box }) => {
  await box.json("send --subject One");
  const journal = journalOf(box);
  symlinkSync(join(box.data, "activity.jsonl"), join(box.root, "link"));
  expect((await box.run(["export", join(box.root, "link"), "--force"])).stderr).toContain("the board's own folder");
  expect(journalOf(box)).toBe(journal);
  expect((await box.run(["export", box.bin])).stderr).toContain("is not a file");
  expect((await box.run(["export", "nowhere/out.json"])).stderr).toContain("cannot be written (ENOENT)");
  expect((await box.run(["import", box.data])).stderr).toContain("own storage, not an export");
});
