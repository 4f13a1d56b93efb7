import { expect } from "vitest";
import { inClaude, inCodex, test } from "../support/fixtures.js";

test("each reply in a hand-off ends with the command that comes next", async ({ box }) => {
  const claude = { env: inClaude("c1") };
  const codex = { env: inCodex("x1") };
  const next = async (args, who) =>
    (await box.run(args, who)).stdout
      .trimEnd()
      .split(/\n(?=Next: |Your choice)/)
      .at(-1);

  expect(await next("send --to codex --subject Retry --reviewer claude", claude)).toBe("Next: agentbridge wait 1");
  expect(await next("inbox", codex)).toBe(
    "Your choice for task 1: read it (`agentbridge show 1`), take it (`agentbridge claim 1`), or leave it for later.",
  );
  expect(await next("claim", codex)).toBe("Next: agentbridge done 1 --result-file - <<'EOF'\n…\nEOF");
  expect(await next("question --body Which?", codex)).toBe("Next: agentbridge wait 1");
  expect(await next("wait", claude)).toBe("Next: agentbridge answer 1 --question 1 --body-file - <<'EOF'\n…\nEOF");
  expect(await next("answer --body This", claude)).toBe("Next: agentbridge wait 1");
  expect(await next("done --result Retried", codex)).toBe("Next: agentbridge wait 1");
  expect(await next("inbox", claude)).toBe("Next: agentbridge show 1");
  expect(await next("show 1", claude)).toBe(
    "Your choice: approve it (`agentbridge review 1 --verdict approve --round 1`), or ask for changes (`agentbridge review 1 --verdict changes --round 1 --body '…'`).",
  );
  expect(await next("review --verdict approve", claude)).toBe("Next: agentbridge inbox");

  expect(await box.json("show 1")).toMatchObject({
    id: "1",
    status: "completed",
    subject: "Retry",
    body: "",
    from: "claude",
    to: "codex",
    project: "shop",
    priority: "normal",
    files: [],
    after: [],
    result: "Retried",
    createdAt: expect.stringMatching(/Z$/),
    delivery: { status: "acknowledged" },
    thread: [
      { kind: "question", by: "codex", body: "Which?" },
      { kind: "answer", by: "claude", body: "This" },
      { kind: "review", by: "codex", body: "Retried" },
      { kind: "approve", by: "claude" },
    ],
  });
});

test("the next command keeps the flags that this one needed", async ({ box }) => {
  await box.json("send --to codex --subject One");
  const { stdout } = await box.run("--as Codex inbox --project SHOP", { cwd: box.home });
  expect(stdout).toContain("`agentbridge claim 1 --as codex --project shop`");
});

test("claim without an id takes the most urgent task, oldest first, and never one that is held", async ({ box }) => {
  for (const priority of ["normal", "urgent", "blocker", "urgent"])
    await box.json(`send --to codex --subject S --priority ${priority}`);
  await box.json("send --subject Open");
  await box.json("send --to gemini --subject Other --priority blocker");
  const claimed = [];
  for (let turn = 0; turn < 5; turn++) claimed.push((await box.json("claim --as codex")).id);
  expect(claimed).toEqual(["3", "2", "4", "1", "5"]);
  expect((await box.run("claim --as codex")).code).toBe(3);
  expect(await box.run("done --as codex")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("5 tasks can be finished"),
  });
});

test("a send with the same key changes nothing, but another sender may use that key", async ({ box }) => {
  const first = await box.json("send --as claude --subject A --key k");
  const journal = box.read("activity.jsonl");
  expect(await box.json("send --as claude --subject B --key k")).toEqual(first);
  expect(box.read("activity.jsonl")).toBe(journal);
  expect((await box.json("send --as codex --subject C --key k")).id).toBe("2");
});

test("lists of files and ids may use spaces or commas, and are stored with the skill", async ({ box }) => {
  await box.json("send --subject A");
  await box.json("send --subject B");
  box.write("shop/a,b.txt", "");
  const task = await box.json("send --subject C --files x.ts,y.ts a,b.txt --files z.ts --after 1,#2 --skill sql");
  expect(task).toMatchObject({ files: ["x.ts", "y.ts", "a,b.txt", "z.ts"], after: ["1", "2"], skill: "sql" });
});

test("work that is handed in again keeps its earlier files, and its earlier text if it has no new one", async ({
  box,
}) => {
  await box.json("send --as claude --to codex --reviewer claude --subject Retry");
  for (const report of ["done --result Retried --files a.ts", "done --files b.ts a.ts"]) {
    await box.json("claim --as codex");
    await box.json(`--as codex ${report}`);
    await box.json(`review --as claude --verdict ${report.includes("Retried") ? "changes --body More" : "approve"}`);
  }
  expect(await box.json("show 1")).toMatchObject({ result: "Retried", changedFiles: ["a.ts", "b.ts"] });
});

test("a likely mistake in a name is pointed out", async ({ box }) => {
  expect((await box.run("log --what A --as codxe")).stderr).toContain("has joined the team. Did you mean codex?");
  expect((await box.run("log --what A --as carol")).stderr).not.toContain("Did you mean");
  expect((await box.run("send --to codex --reviewer codex --subject S")).stderr).toContain("approve its own work");
});
