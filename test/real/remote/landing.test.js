import { randomBytes } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { Crew, LINES, said } from "../../landing/fixtures.js";
import { Checkout } from "../../worktree/repository.js";
import { test } from "./fixtures.js";

/** Two machines with a clone each. Only the builder has agents. */
async function team(network) {
  const [laptop, builder] = [network.machine(), network.machine({ folder: "clone" })];
  const [mine, theirs] = [laptop, builder].map((machine) => {
    symlinkSync(which.sync("git"), join(machine.bin, "git"));
    machine.write("home/.gitconfig", "[user]\nname = Person\nemail = person@example.com\n");
    return new Checkout(machine, machine.project).init();
  });
  const check = 'require("node:assert").doesNotMatch(require("node:fs").readFileSync("a.txt", "utf8"), /broken/);';
  theirs.git("pull", "-q", mine.commit({ "a.txt": LINES, "check.cjs": check }).root, "main");
  const crew = new Crew(builder, builder.team);
  await network.join((await network.nats()).url, laptop, builder);
  const send = async (job, ...flags) => (await laptop.json(["send", "--to", "coder", "--subject", job, ...flags])).id;
  const wait = (id) => laptop.json(`wait ${id} --timeout 90`);
  return { laptop, builder, mine, theirs, crew, send, wait };
}

test("a change travels with its task, is read on another machine, and is checked and lands on the sender's", async ({
  network,
}) => {
  const { laptop, builder, mine, theirs, crew, send, wait } = await team(network);
  // The builder has no check, so a failure can only come from the sender's machine.
  await laptop.json(["project", "set", "--check", "node check.cjs"]);
  const before = theirs.files();
  mine.write({ "a.txt": LINES.replace("one", "mine") });
  const job = crew.job(
    "far",
    ({ replace, write }) => [replace("a.txt", "five", "broken"), write({ "lib/new.bin": "\0new" })],
    ({ replace }) => replace("a.txt", "broken", "far"),
  );
  const id = await send(job, "--land", "none");
  expect((await wait(id)).landing.hold).toBe("waits");
  const { stdout: patch } = await laptop.run(`diff ${id}`);
  expect(patch).toMatch(/-five\n\+broken\n.*lib\/new\.bin/s);
  expect((await builder.run(`diff ${id}`)).stdout).toBe(patch);
  expect(mine.read("a.txt")).toBe(LINES.replace("one", "mine"));

  await laptop.run(`land ${id}`);
  const task = await laptop.sees(id, ({ status, landing }) => status === "completed" || landing.hold);
  expect(said(task, "return")).toContain('"node check.cjs" failed');
  expect(task).toMatchObject({ status: "completed", landing: { check: { result: "passed" } } });
  expect([mine.read("a.txt"), mine.read("lib/new.bin")]).toEqual([
    LINES.replace("one", "mine").replace("five", "far"),
    "\0new",
  ]);
  expect(theirs.files()).toEqual(before);
});

test("what has landed afar is cleared away, and its author has it again after an undo or a reopening", async ({
  network,
}) => {
  const { laptop, builder, mine, crew, send, wait } = await team(network);
  const id = await send(crew.job("more", ({ read, write }) => write({ c: `${read("c") ?? ""}c` })));
  const expectLanded = async (content) => {
    expect((await wait(id)).status).toBe("completed");
    const cleared = await builder.sees(id, ({ status, worktree }) => status === "completed" && !worktree);
    expect([mine.read("c"), crew.worktrees, said(cleared, "worktree")]).toEqual([content, [], undefined]);
    expect((await builder.run(`diff ${id}`)).stdout).toContain(`+${content}\n`);
  };
  await expectLanded("c");
  await laptop.json(`reopen ${id} --body More`);
  await expectLanded("cc");
  await builder.json(`undo ${id}`);
  expect(mine.read("c")).toBeUndefined();
  await laptop.json(`reopen ${id} --body More`);
  await expectLanded("ccc");
});

test("a conflict with the sender's edits goes back to the other machine, with its markers", async ({ network }) => {
  const { mine, theirs, crew, send, wait } = await team(network);
  mine.write({ "a.txt": LINES.replace("five", "mine"), "notes.txt": "private" });
  const job = crew.job(
    "far",
    ({ replace, write }) => [replace("a.txt", "five", "far"), write({ "c.txt": "c" })],
    ({ read, replace }) => [read("a.txt"), read("c.txt"), replace("a.txt", /^[<=>]{7}.*\n/gm, "")],
  );
  const task = await wait(await send(job));
  expect(task.status).toBe("completed");
  expect(said(task, "return")).toContain('conflicts in "a.txt"');
  const [first, second] = crew.rounds("far");
  expect(second).toMatchObject({
    cwd: first.cwd,
    saw: [expect.stringMatching(/<{7} checkout.*\nmine\n={7}\nfar\n>{7} task/), "c", null],
  });
  expect(["a.txt", "c.txt", "notes.txt"].map((name) => mine.read(name))).toEqual([
    LINES.replace("five", "mine\nfar"),
    "c",
    "private",
  ]);
  expect(theirs.git("status", "--porcelain")).toBe("");
});

test("a reviewer on another machine works on the code that was handed in", async ({ network }) => {
  const { laptop, builder, mine, crew, send, wait } = await team(network);
  const critics = new Crew(laptop, laptop.team);
  laptop.team.configure({ agents: { critic: laptop.team.settings.agents.critic } });
  builder.team.configure({ agents: { coder: builder.team.settings.agents.coder } });
  const review = (verdict) => `({ bridge, read }) => {
    bridge("comment", "1", "--at", "a.txt:5", "--body", "Too loud");
    bridge("review", "1", "--verdict", "${verdict}", "--body", "See the line");
    return read("a.txt");
  }`;
  critics.job("far", review("changes"), review("approve"));
  const edit = (from, to) => `({ replace }) => replace("a.txt", "${from}", "${to}")`;
  const id = await send(crew.job("far", edit("five", "FIVE"), edit("FIVE", "Five")), "--reviewer", "critic");
  expect((await wait(id)).status).toBe("completed");
  const looks = critics.rounds("far");
  expect(looks.map(({ saw }) => saw)).toEqual(["FIVE", "Five"].map((word) => LINES.replace("five", word)));
  expect(looks[0].prompt).toContain("> -five\n> +FIVE");
  expect(crew.rounds("far")[1].prompt).toContain('"a.txt" line 5, "FIVE"');
  expect(mine.read("a.txt")).toBe(LINES.replace("five", "Five"));
});

test("a change that is too large to travel is held, and the command that it names makes a branch of it", async ({
  network,
}) => {
  const { laptop, builder, mine, theirs, crew, send, wait } = await team(network);
  const noise = randomBytes(400 * 1024).toString("hex");
  const source = builder.write("noise.txt", noise);
  const id = await send(crew.job("big", `({ read, write }) => write({ "big.txt": read(${JSON.stringify(source)}) })`));
  const reason = said(await wait(id), "held");
  expect(reason).toMatch(/cannot travel.*over 360 KiB/);
  expect(reason).toContain(`On ${builder.name},`);

  const { landing } = await builder.json(/`agentbridge (land .*?)`/.exec(reason)[1]);
  expect(theirs.git("cat-file", "-s", `${landing.landed.branch}:big.txt`)).toBe(`${noise.length}\n`);
  await laptop.sees(id, ({ status }) => status === "completed");
  expect([mine, theirs].map((checkout) => checkout.git("status", "--porcelain"))).toEqual(["", ""]);
});
