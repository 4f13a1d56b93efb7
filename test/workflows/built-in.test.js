import { expect } from "vitest";
import { test } from "../support/team.js";
import { READER, statesOf, withGit } from "./support.js";

const verdict = (word) => [{ say: JSON.stringify({ verdict: word, findings: word === "changes" ? ["Name it"] : [] }) }];
const EDITS = [[{ write: "cart.txt" }, { say: "Edited" }]];

test("review gives a read-only reviewer the diff, and stops at its limit", async ({ box, team }) => {
  withGit(box);
  team.agent("coder", EDITS, READER);
  team.agent("critic", [verdict("changes")], READER);
  const inputs = ["implementer=coder", "reviewer=critic", "maxRevisions=1"].flatMap((input) => ["--input", input]);
  const { code, stderr } = await box.run(["workflow", "run", "review", "--task", "Fill the cart", ...inputs]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/verdict is still not "approve".*Name it/s)]);
  expect(team.launches.map(({ env }) => env.AGENTBRIDGE_PERMISSIONS)).toEqual([
    "edit",
    "read-only",
    "edit",
    "read-only",
  ]);
  expect([team.launches[1].stdin, team.launches[2].stdin]).toEqual([
    expect.stringContaining("> +coder"),
    expect.stringContaining("Name it"),
  ]);
});

test("pipeline has a finisher only when one is named, and then tests again", async ({ box, team }) => {
  withGit(box);
  team.agent("coder", EDITS, READER);
  team.agent("critic", [verdict("approve")], READER);
  const roles = ["--planner", "coder", "--implementer", "coder", "--reviewer", "critic"];
  const skipped = (result) => statesOf(result).filter((state) => state.endsWith("skipped"));
  expect(skipped(await box.json(["pipeline", "Fill it", ...roles]))).toEqual(
    ["approval", "test", "finish", "retest"].map((id) => `${id} skipped`),
  );
  expect(
    skipped(
      await box.json(["pipeline", "--task", "Fill it", ...roles, "--finisher", "coder", "--", "node", "--version"]),
    ),
  ).toEqual(["approval skipped"]);
});

test("contribute feeds a failed test back, then drafts the text", async ({ box, team }) => {
  withGit(box);
  team.agent("coder", [[{ say: "Nothing yet" }], ...EDITS, [{ say: "Fill the cart" }]], READER);
  const command = ["node", "-e", 'require("fs").readFileSync("cart.txt")'].flatMap((word) => [
    "--input",
    `test=${word}`,
  ]);
  expect((await box.run(["workflow", "run", "contribute", "--task", "Fill it", ...command])).stdout).toBe(
    "Fill the cart\n",
  );
  expect(team.launches[1].stdin).toContain("ENOENT");
});

test("fix asks nobody if the command passes, and stops at once if it cannot be found", async ({ box, team }) => {
  withGit(box);
  team.agent("coder", EDITS, READER);
  expect((await box.run("fix coder -- node --version")).stdout).toBe("`node --version` passes.\n");
  expect(await box.run("fix coder -- nmp test")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('"nmp" was not found'),
  });
  expect(team.launches).toEqual([]);
});

test("an ensemble goes by most votes or by its judge, and does without an agent that fails", async ({ box, team }) => {
  const voter = (answer) =>
    `console.log(prompt.includes("Schema") ? '{"choice":3}' : prompt.includes("Check") ? "Judged" : "${answer}")`;
  team.program("one", voter("Red"));
  team.program("down", "process.exit(1)");
  team.program("three", voter("Blue"));
  expect((await box.run("ensemble one,down,three Which?")).stdout).toBe("Blue\n");
  expect((await box.run("ensemble one,three Which? --judge one")).stdout).toBe("Judged\n");
  expect(await box.run("ensemble down,down Which? --judge one")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/given an answer.*exited with code 1/s),
  });
});
