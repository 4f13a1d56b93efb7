import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inClaude, test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

const IN_RUN = { AGENTBRIDGE_RUN_HOST: "codex", AGENTBRIDGE_AGENT: "codex", AGENTBRIDGE_PERMISSIONS: "edit" };

test("an unknown flag is answered with the command's flags, and a dashed text with --", async ({ box }) => {
  expect((await box.run(["done", "1", "--body", "x"])).stderr).toContain("It takes --result, --result-file,");
  const flag = await box.run(["review", "1", "--approve"]);
  expect(flag.stderr).toContain("--verdict");
  expect(flag.stderr).not.toContain("starts with a dash");
  expect((await box.run(["ask", "codex", "--- a diff"])).stderr).toContain("starts with a dash goes last");
  expect((await box.run("upgrade")).stderr).toContain("run its installer again");
});

test.skipIf(process.platform === "win32")("an agent can fill any text into the next step", async ({ box }) => {
  const text = "It's `touch ran`, $(touch ran) for $HOME, \"quoted\" and Bob's \\n";
  const follow = async (args) => {
    const next = (await box.run(args)).stdout.split("Next: ")[1];
    expect(await box.spawn("/bin/sh", ["-c", next.replace("…", () => text)]).ended).toMatchObject({ code: 0 });
  };
  await box.json("send --as claude --to codex --subject S --no-wake");
  await box.json("claim 1 --as codex");
  await box.json("question 1 --as codex --body Which --no-wake");
  box.configure({ wake: { enabled: false } });
  await follow("show 1 --as claude");
  await follow("claim 1 --as codex");
  const { result, thread } = await box.json("show 1");
  expect([result.trim(), thread.find(({ kind }) => kind === "answer").body.trim()]).toEqual([text, text]);
});

test("no example in the help or in an agent's instructions puts text in double quotes", async ({ box }) => {
  const commands = [...(await box.run("help --all")).stdout.matchAll(/^ {2}([a-z][a-z-]+) /gm)].map(([, name]) => name);
  const helps = [];
  for (const name of new Set(commands)) helps.push((await box.run([name, "--help"])).stdout);
  const examples = helps.flatMap((help) => help.match(/^ +agentbridge .*/gm) ?? []);
  expect(examples.length).toBeGreaterThan(100);
  const instructions = ["AGENTS.md", "SKILL.md"].map((name) => readFileSync(join(CHECKOUT, "templates", name), "utf8"));
  expect([...examples, ...instructions.join("\n").split("\n")].filter((line) => line.includes('"'))).toEqual([]);
});

test("a run's id in place of a task's leads to the runs command", async ({ box }) => {
  for (const verb of ["wait", "cancel"]) {
    expect(await box.run([verb, "run-3"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("agentbridge runs wait run-3"),
    });
  }
});

test("the help of review says who may ask and who may judge", async ({ box }) => {
  const { stdout } = await box.run(["review", "--help"]);
  expect(stdout).toMatch(/Who: assignee.*\nWith --verdict: reviewer. When the task is: in review/);
});

test.for([
  ["question", "--body"],
  ["review", "--body"],
  ["done", "--result"],
])("after %s, a woken agent is not told to wait, but a session is", async ([verb, flag], { box }) => {
  for (const [id, env, next] of [
    ["1", IN_RUN, "agentbridge inbox"],
    ["2", { AGENTBRIDGE_AGENT: "codex" }, "agentbridge wait 2"],
  ]) {
    await box.run(["send", "--to", "codex", "--reviewer", "human", "--subject", "S", "--no-wake"]);
    await box.run(["claim", id], { env });
    expect((await box.run([verb, id, flag, "x", "--no-wake"], { env })).stdout).toContain(`Next: ${next}`);
  }
});

test("a session that hooks tell the news is given choices, and is not sent to wait or to its inbox", async ({
  box,
}) => {
  const lastLine = async (args) => (await box.run(args, { env: inClaude("s1") })).stdout.trimEnd().split("\n").at(-1);
  await box.hook("claude", "SessionStart", "s1");
  await box.json("send --as codex --to claude --subject S --no-wake");
  expect(await lastLine("show 1")).toBe(
    "Your choice for task 1: take it (`agentbridge claim 1`), or if you are busy, put it off for a headless run (`agentbridge release 1`).",
  );
  await box.json("claim 1", { env: inClaude("s1") });
  expect(await lastLine("question 1 --body Which --no-wake")).toBe(
    "Your choice: go on with other work, or wait for it (`agentbridge wait 1`).",
  );
  expect(await lastLine("comment 1 --body Or --no-wake")).toBe("Commented on task 1.");
  await box.json("answer 1 --as codex --body This --no-wake");
  expect(await lastLine("fail 1 --body No --no-wake")).toBe(
    "If you have left anything for later, it is in `agentbridge inbox`.",
  );
});
