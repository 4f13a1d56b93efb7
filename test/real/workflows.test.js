import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { approvalOn, statesOf, withGit } from "../workflows/support.js";
import { test } from "./fixtures.js";

const TEST = ["node", "limit.test.cjs"];
const verdict = (word, ...findings) => JSON.stringify({ verdict: word, findings });

function repository(box) {
  withGit(box);
  box.write(join(box.project, "limit.cjs"), "module.exports = 5;\n");
  box.write(
    join(box.project, TEST[1]),
    'require("node:assert").equal(require("./limit.cjs"), 6, "The limit must be 6");\n',
  );
}

const setLimit = (turn, code) => turn.shell(`echo '${code}' > limit.cjs`);
/** The process that asked lives on, so the turn is only answered. */
const answer = (turn, text) => turn.request.answer({ text });

test("pipeline is approved, killed, resumed and revised once, and ends green", async ({ box, rig }) => {
  repository(box);
  const roles = ["--planner", "claude", "--implementer", "codex", "--reviewer", "claude", "--confirm-plan"];
  const first = box.start(["pipeline", "Raise the limit", ...roles, "--", ...TEST]);
  const planner = await rig.follow("claude", first);
  expect(planner.heard).toContain("Raise the limit");
  answer(planner, "Set it to six in limit.cjs");

  const { id } = await approvalOn(box);
  expect((await box.json(`show ${id}`)).thread.at(-1).body).toContain("Set it to six");
  expect(rig.events("run.started")).toHaveLength(1);
  await box.json(`review ${id} --verdict approve`);

  await rig.follow("codex", first);
  first.kill("SIGKILL");
  await first.ended;
  const second = box.start("workflow resume 1 --json");
  const coder = await rig.follow("codex", second);
  expect(coder.heard).toContain("> Set it to six");
  await setLimit(coder, "module.exports = 6;");
  answer(coder, "It is six");

  const critic = await rig.follow("claude", second);
  expect(critic.heard).toContain("+module.exports = 6;");
  answer(critic, verdict("changes", "Give the number a name"));
  const reviser = await rig.follow("codex", second);
  expect(reviser.heard).toContain("Give the number a name");
  await setLimit(reviser, "const LIMIT = 6; module.exports = LIMIT;");
  answer(reviser, "It has a name");
  const approver = await rig.follow("claude", second);
  expect(approver.heard).toContain("+const LIMIT = 6");
  answer(approver, verdict("approve"));
  await (await rig.follow("claude", second)).end("The limit is six, and named");

  const result = JSON.parse((await second.ended).stdout);
  expect(result).toMatchObject({ ok: true, result: "The limit is six, and named" });
  expect(statesOf(result)).toContain("test completed");
  const steps = rig.events("run.started").map(({ run }) => run.job.subject.replace("pipeline: ", ""));
  expect(steps).toEqual([
    "plan",
    "implement",
    "implement",
    "test",
    "review",
    "implement",
    "test",
    "review",
    "synthesis",
  ]);
  expect((await box.spawn(TEST[0], TEST.slice(1)).ended).code).toBe(0);
});

test("fix repairs a failing test, and in place names the command that restores the tree exactly when it cannot", async ({
  box,
  rig,
}) => {
  repository(box);
  chmodSync(box.write(join(box.project, "notes.txt"), "mine\r\n"), 0o750);
  const tree = () =>
    readdirSync(box.project)
      .filter((name) => statSync(join(box.project, name)).isFile())
      .map((name) => [name, statSync(join(box.project, name)).mode, readFileSync(join(box.project, name), "latin1")]);
  const before = tree();

  const hopeless = box.start(["fix", "codex", "--in-place", "--max-attempts", "2", "--", ...TEST]);
  for (const wrong of [7, 8]) {
    const turn = await rig.follow("codex", hopeless);
    expect(turn.heard).toContain("The limit must be 6");
    await setLimit(turn, `module.exports = ${wrong};`);
    await turn.shell("echo more >> notes.txt; echo new > extra.txt");
    await until(() => tree().length > before.length);
    answer(turn, "Perhaps now");
  }
  const { code, stderr } = await hopeless.ended;
  expect(code).toBe(1);
  await box.json(/snapshot rollback \w+/.exec(stderr)[0]);
  expect(tree()).toEqual(before);

  const turn = await rig.follow("codex", box.start(["fix", "codex", "--", ...TEST]));
  await setLimit(turn, "module.exports = 6;");
  await turn.end("It is six");
  expect((await box.spawn(TEST[0], TEST.slice(1)).ended).code).toBe(0);
});
