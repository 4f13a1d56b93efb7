// `agentbridge` without a command.
import { expect } from "vitest";
import { inCodex, test } from "../support/fixtures.js";

const alone = async (box, options) => {
  const { code, stdout, stderr } = await box.run([], options);
  expect(code, stderr).toBe(0);
  return stdout;
};

test("it leads to setup, and then to the first task", async ({ box }) => {
  expect(await alone(box)).toMatch(/^Nothing needs you\.\n[\s\S]*--help[\s\S]*Next: agentbridge setup\n$/);
  box.configure({ agents: { tester: { host: "codex" } } });
  expect(await alone(box)).toMatch(/^Nothing needs you\.\n[\s\S]*Next: agentbridge send AGENT '…'\n$/);
});

test("it shows what needs the person in every project, marks nothing as seen, and its commands cure it", async ({
  box,
}) => {
  box.configure({ notify: false, wake: { enabled: false }, agents: { tester: { host: "codex" } } });
  const blog = { cwd: box.repository("blog") };
  await box.json("send codex Asks", blog);
  await box.json(["question", "1", "Which \u001b[2Jone?", "--as", "codex"], blog);
  for (const [subject, step] of [
    ["Reviewed", "review 2"],
    ["Failing", "fail 3 Broken"],
    ["Finished", "done 4 Fine"],
  ]) {
    await box.json(`send codex ${subject}`);
    await box.json("claim --as codex");
    await box.json(`${step} --as codex`);
  }
  const shown = await alone(box);
  expect(shown).toMatch(/^3 things need you:\n\nTask 1 "Asks" in blog has a question from codex:\n {2}> Which \\u001b/);
  expect(shown).toContain("Open in shop: 1 in review.");
  expect(shown).toContain("There is news of 1 task");
  expect(await alone(box)).toBe(shown);

  for (const cure of [/answer 1 .*/, /review 2 approve.*/, /dismiss 3.*/])
    await box.json(cure.exec(shown)[0].replace("'…'", "This"));
  expect(await alone(box)).toMatch(/^Nothing needs you\.\n/);
});

test("an agent gets its own inbox and the way to the help, which is no receipt", async ({ box }) => {
  await box.json("send codex Cart --no-wake");
  await box.json("send human Private --as claude --no-wake");
  const shown = await alone(box, { env: inCodex("thread-1") });
  expect(shown).toMatch(/^1 item for codex[\s\S]*"Cart"[\s\S]*agentbridge --help/);
  expect(shown).not.toMatch(/Private|setup/);
  expect((await box.json("show 1")).delivery.status).toBe("queued");
});
