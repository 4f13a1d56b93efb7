import { expect } from "vitest";
import { ago, DAY, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

const send = (box, flags = "") => box.json(`send --subject S --no-wake --skill review ${flags}`.trim());

test("a task for a skill goes to the least loaded live match, and says why", async ({ box }) => {
  await box.json("agents add away --skills review");
  await box.json("inbox --as away", { env: ago(DAY) });
  await box.json("agents add ann --skills Review,docs --as ann");
  await box.json(["agents", "add", "bob", "--skills", "review", "--strengths", "Quick reviews", "--as", "bob"]);
  await box.json("agents add cat --skills docs --as cat");

  const { stdout } = await box.run("send --subject S --no-wake --skill REVIEW");
  expect(stdout).toContain('bob has the skill "review", names it among its strengths');
  expect(stdout).toMatch(/Passed over: ann .*; away is away/);
  const sent = await Promise.all([send(box), send(box), send(box)]);
  expect(sent.map(({ to }) => to).sort()).toEqual(["ann", "ann", "bob"]);
  expect(await send(box, "--to cat")).toMatchObject({ to: "cat", routing: null });
});

test("neither the sender nor the reviewer is chosen, and with no match it is open to anyone", async ({ box }) => {
  box.configure({ agents: { critic: { host: "codex", capabilities: ["review"] } } });
  await box.json("agents add ann --skills review --as ann");
  expect((await send(box, "--as ann")).to).toBe("critic");
  const open = await send(box, "--as ann --reviewer critic");
  expect(open).toMatchObject({ to: null, routing: { reason: expect.stringContaining("open to anyone") } });
  expect((await box.run("send --subject S --skill reveiw")).stdout).toContain("anyone. Did you mean review?");
});

test("agents lists skills and strengths, and adding again changes only what is given", async ({ box }) => {
  await box.json(["agents", "add", "ann", "--skills", "review,docs", "--strengths", "Auth code"]);
  await box.json("agents add ann --skills tests");
  const { agents } = await box.json("agents");
  expect(agents.find(({ name }) => name === "ann")).toMatchObject({ skills: ["tests"], strengths: "Auth code" });
  expect((await box.run("agents")).stdout).toMatch(/ann.*tests.*Auth code/s);

  const strengths = "x".repeat(501);
  const refusal = { code: 2, stderr: expect.stringContaining("500 characters") };
  expect(await box.run(["agents", "add", "ann", "--strengths", strengths])).toMatchObject(refusal);
  box.configure({ agents: { critic: { host: "codex", strengths } } });
  expect(await box.run("agents")).toMatchObject(refusal);
});

test("a coordinator belongs to one project, and goes with its name", async ({ box }) => {
  const coordinator = async (options) => (await box.json("who-coordinates", options)).coordinator;
  await box.json("agents add ann");
  expect(await coordinator()).toBe(null);
  await box.json("who-coordinates ANN");
  expect([await coordinator(), await coordinator({ cwd: box.repository("blog") })]).toEqual(["ann", null]);
  expect((await box.run("who-coordinates anne")).stderr).toContain("Did you mean ann?");

  const { client, call } = await connectMcp(box, { args: ["--toolsets", "team"] });
  expect((await call("bridge_who_coordinates")).text).toContain("ann");
  await client.close();
  await box.json("agents remove ann");
  expect(await coordinator()).toBe(null);
});
