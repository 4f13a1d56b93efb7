import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, inClaude, MINUTE, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

const REFUSE = { reservations: { onOverlap: "refuse" } };
const send = (box, files, flags = "--to codex", options = {}) =>
  box.json(`send --subject S --no-wake ${flags} --files ${files}`, options);
const globsOf = ({ reservations }) => reservations.map(({ glob }) => glob);
const listed = async (box, options) =>
  (await box.json("reserve", options)).reservations.map(({ glob, holder }) => `${holder} ${glob}`);

function addWorktree(box, name) {
  box.write("shop/.git/worktrees/other/commondir", "../..\n");
  box.write(`${name}/.git`, `gitdir: ${box.project}/.git/worktrees/other\n`);
  return join(box.root, name);
}

test("paths are taken as people give them", async ({ box }) => {
  box.folder("shop/src/api");
  box.write("shop/src/{a,b}.txt", "");
  const link = join(box.root, "link");
  symlinkSync(box.project, link);
  symlinkSync("api", join(box.project, "src", "alias"));
  const expected = {
    "./a.ts": ["src/a.ts"],
    "../.env": [".env"],
    api: ["src/api/**"],
    "new/": ["src/new/**"],
    "alias/x.ts": ["src/api/x.ts"],
    "win\\[id]\\b.ts": ["src/win/[id]/b.ts"],
    "app/\\[slug\\]/page.tsx": ["src/app/[slug]/page.tsx"],
    "c.ts:12:3": ["src/c.ts"],
    "*.{ts,css},d.ts": ["src/*.ts", "src/*.css", "src/d.ts"],
    "{a,b}.txt": ["src/{a,b}.txt"],
    [join(link, "docs", "**")]: ["docs/**"],
    "..": ["**"],
  };
  const reply = await box.json(["reserve", ...Object.keys(expected)], { cwd: join(link, "src") });
  expect(globsOf(reply)).toEqual(Object.values(expected).flat());
  expect(reply.reservations[0]).toMatchObject({ holder: "human", task: null, project: "shop", workTree: box.project });
});

test("bad input is refused by name, and reserves nothing", async ({ box }) => {
  for (const [args, words] of [
    [["../blog/a.ts"], "outside the work tree"],
    [["!src"], "negation"],
    [[""], "empty"],
    [["{a,b}".repeat(30)], "over 100 alternatives"],
    [["x".repeat(1025)], "1,024"],
    [Array.from({ length: 1000 }, (_, index) => `f${index}`), "1,000"],
    [["--minutes", "0"], "from 1 to 10,080"],
  ]) {
    const result = await box.run(["reserve", "fine.ts", ...args]);
    expect(result, words).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  }
  expect((await box.run("reserve a.ts", { cwd: box.home })).stderr).toContain("not in a project");
  expect(await listed(box)).toEqual([]);
});

test("an overlap is reported in other worktrees too, and never with oneself", async ({ box }) => {
  await box.json("reserve src/**/*.ts", { env: inClaude("s1") });
  await send(box, `src/cart.ts,README.md,${box.home}`);
  const claim = await box.run("claim --as codex");
  expect(claim.stdout).toContain('"src/cart.ts" overlaps "src/**/*.ts", reserved by claude.');
  expect(claim.stderr).toContain("outside the work tree");
  expect(await box.json("claim 1 --as codex").catch(String)).toContain("held by codex");

  const overlapsOf = async (options) =>
    (await box.json("reserve src/", options)).overlaps.map(({ glob, holder, task }) => [glob, holder, task]);
  expect(await overlapsOf({ env: inClaude("s1") })).toEqual([["src/cart.ts", "codex", "1"]]);
  expect((await box.run("reserve src/x.css", { env: inClaude("s2") })).stdout).toContain("another session of claude");
  box.configure({ reservations: { onOverlap: "refuse" } });
  expect(await box.run("reserve src/cart.ts", { cwd: addWorktree(box, "other") })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("reserved by codex for task 1, in another worktree"),
  });
});

test("a claim in another worktree reserves the task's files there", async ({ box }) => {
  await send(box, `${box.project}/src/a.ts`);
  const cwd = addWorktree(box, "shop/.worktrees/two");
  expect(await box.json("claim --as codex", { cwd })).toMatchObject({
    status: "working",
    reservations: [{ glob: "src/a.ts", workTree: cwd, task: "1" }],
    overlaps: [],
  });
  expect(await listed(box)).toEqual([]);
  expect((await box.json("reserve --all")).total).toBe(1);
});

test("reservations end with the claim, also those made by hand under it", async ({ box }) => {
  const ends = ["done 1 --as codex", "fail 2 --as codex --body No", "release 3 --as codex", "cancel 4"];
  for (const [index, end] of [...ends, "reassign 5 --to pi"].entries()) {
    await send(box, "a.ts");
    await box.json(`claim ${index + 1} --as codex`);
    if (index === 0) await box.json("reserve b.ts --as codex");
    if (index === 0) expect(await listed(box)).toEqual(["codex a.ts", "codex b.ts"]);
    await box.json(`${end} --no-wake`);
    expect(await listed(box), end).toEqual([]);
  }
});

test("a parked claim keeps its files past its session's end, and a takeover moves them", async ({ box }) => {
  box.configure(REFUSE);
  const [s1, s2] = [{ env: inClaude("s1") }, { env: inClaude("s2") }];
  await box.json("reserve loose.ts", s1);
  await send(box, "a.ts", "--to claude");
  await box.json("claim", s1);
  await box.json("question --body Which --no-wake", s1);
  await box.hook("claude", "SessionEnd", "s1");
  expect((await box.json("reserve")).reservations).toMatchObject([{ glob: "a.ts", session: null }]);
  await box.json("answer --body That --no-wake");
  expect((await box.json("claim 1", s2)).reservations).toMatchObject([{ glob: "a.ts", session: "s2" }]);
  await box.hook("claude", "SessionEnd", "s2");
  expect(await listed(box)).toEqual([]);
});

test("one made by hand expires on time, and a claim's once its holder has been silent for as long", async ({ box }) => {
  box.configure({ reservations: { minutes: 20 } });
  const at = (minutes, env) => ({ env: { ...env, ...ago(-minutes * MINUTE) } });
  await box.json("reserve usual.ts --as pi");
  await box.json("reserve long.ts --as pi --minutes 90");
  await send(box, "a.ts", "--to claude");
  await box.json("claim", { env: inClaude("s1") });
  await box.hook("claude", "PostToolUse", "s1", at(15));
  expect(await listed(box, at(30))).toEqual(["pi long.ts", "claude a.ts"]);
  expect(await listed(box, at(40))).toEqual(["pi long.ts"]);
  expect(JSON.parse(box.read("board.json")).reservations).toHaveLength(1);
  expect(globsOf(await box.json("claim 1", at(41, inClaude("s1"))))).toEqual(["a.ts"]);
});

test("unreserve gives up only one's own, by name, by folder or all", async ({ box }) => {
  await box.json("reserve a.ts src/b.ts src/*.css docs/** z.ts --as codex");
  await box.json("reserve mine.ts --as pi");
  for (const glob of ["mine.ts", "docs/x.md"])
    expect((await box.run(`unreserve a.ts ${glob} --as codex`)).code).toBe(3);
  expect((await box.run(["unreserve", "", "--as", "codex"])).code).toBe(2);
  expect((await box.json("unreserve ./a.ts src --as codex")).unreserved).toEqual(["a.ts", "src/b.ts", "src/*.css"]);
  expect((await box.json("unreserve --as codex")).unreserved).toEqual(["docs/**", "z.ts"]);
  expect(await listed(box)).toEqual(["pi mine.ts"]);
});

test("with refusal on, one of several racing agents gets a file, and a colliding claim waits", async ({ box }) => {
  box.configure(REFUSE);
  const names = ["pi", "kilo", "gemini", "claude"];
  const codes = await Promise.all(names.map(async (name) => (await box.run(`reserve src/ --as ${name}`)).code));
  expect(codes.toSorted()).toEqual([0, 4, 4, 4]);
  const winner = names[codes.indexOf(0)];
  await send(box, "src/a.ts");
  for (const claim of ["claim 1", "claim"]) {
    const refused = await box.run(`${claim} --as codex`);
    expect(refused).toMatchObject({ code: 4, stderr: expect.stringContaining(`reserved by ${winner}`) });
  }
  await box.json(`unreserve --as ${winner}`);
  expect((await box.json("claim --as codex")).id).toBe("1");
});

test("bridge_reserve reserves, lists and releases, also from outside the project", async ({ box }) => {
  await box.json("reserve src/a.ts --as codex");
  const { client, call } = await connectMcp(box, { args: ["--toolsets", "team"], cwd: box.home });
  const reserve = async (input) => (await call("bridge_reserve", { project: "shop", ...input })).text;
  expect(await reserve({ globs: ["src/*"], minutes: 5 })).toMatch(/for 5 minutes[\s\S]*reserved by codex/);
  expect(await reserve({})).toContain('"src/*": test-client, ends in 4m');
  expect(await reserve({ release: true })).toContain('Gave up "src/*"');
  await client.close();
});

test("why names the reservation that keeps a task from being claimed, and the person can lift it", async ({ box }) => {
  box.configure(REFUSE);
  await box.json("reserve src/ --as gemini");
  await send(box, "src/a.ts");
  expect((await box.json("why 1")).reason).toContain("reserved by gemini");
  expect((await box.run("unreserve src/ --as codex")).code).toBe(3);
  expect((await box.json("unreserve")).total).toBe(0);
  expect((await box.json("unreserve src/")).total).toBe(1);
  await box.json("claim --as codex");
});
