import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { banner } from "../capture/terminal.js";
import { connectMcp } from "../support/mcp.js";
import { test } from "../support/team.js";
import { flow, runFlow, withGit } from "../workflows/support.js";
import { filesWith } from "./support.js";

const env = { DB_PASS: "tulip-garden-41", MYSQL_PWD: "violet-meadow-52", GH_PAT: "poppy-orchard-63" };
const VENDORS = `SG.${"a1B".repeat(7)}c.${"d2E".repeat(14)}f`;
const SECRETS = [...Object.values(env), "daisy-hedge-74", "lily-pond-85", VENDORS];
const LEAK = `const { DB_PASS, MYSQL_PWD, GH_PAT } = process.env;
  console.error("no way to postgres://app:daisy-" + "hedge-74@db/prod with", DB_PASS, MYSQL_PWD, GH_PAT);
  console.error("SMTP_PASSWORD=lily-" + "pond-85", "S" + "${VENDORS.slice(1)}");`;
const REDACTED = "no way to postgres://app:[redacted]@db/prod with [redacted] [redacted] [redacted]";
const secretsIn = (value) => SECRETS.filter((secret) => JSON.stringify(value).includes(secret));

test("what a failing agent prints reaches no file, notification or event hook with its secrets", async ({
  box,
  team,
}) => {
  team.desktop();
  team.program("leak", `${LEAK} process.exit(1)`, { env });
  const keep = 'fs.appendFileSync(process.argv[1], fs.readFileSync(0, "utf8"))';
  const hook = { on: ["run.failed", "task.failed"], command: "node", args: ["-e", keep, `${box.data}/heard`] };
  team.configure({ eventHooks: [hook] });
  await team.send("leak");
  const { error } = await team.ask(["leak", "Go"]);
  await team.settled();
  expect(SECRETS.flatMap((secret) => filesWith(secret, box.data))).toEqual([]);
  expect(secretsIn([team.notifications, error])).toEqual([]);
  expect(JSON.stringify(team.notifications)).toContain("[redacted]");
  expect(box.read("heard")).toContain(REDACTED);
});

test("the prompt of fix has the command's output without its secrets", async ({ box, team }) => {
  withGit(box);
  team.program(
    "coder",
    `require("node:fs").appendFileSync(${JSON.stringify(`${box.root}/asked`)}, prompt); process.exit(1)`,
  );
  await box.run(["fix", "coder", "--", "node", box.write("check.cjs", `${LEAK} process.exit(1)`)], { env });
  const prompt = readFileSync(`${box.root}/asked`, "utf8");
  expect(secretsIn(prompt)).toEqual([]);
  expect(prompt).toContain(REDACTED);
});

test("a workflow's command that succeeds is redacted too", async ({ box }) => {
  flow(box, [{ id: "look", run: ["node", box.write("look.cjs", LEAK.replaceAll("error", "log"))] }]);
  const result = await runFlow(box, [], { env });
  expect(SECRETS.flatMap((secret) => filesWith(secret, box.data))).toEqual([]);
  expect(JSON.stringify(result)).toContain(REDACTED);
});

test("a secret is looked for before a message is cut, and through colours", async ({ team }) => {
  const said = `process.env.DB_PASS + " ".repeat(250) + "not logged in, tulip-\\x1b[31mgarden\\x1b[0m-41" + ".".repeat(2)`;
  team.program("leak", `console.error(${said}); process.exit(1)`, { env });
  const { error } = await team.ask(["leak", "Go"]);
  expect(error.code).toBe("NOT_LOGGED_IN");
  expect(JSON.stringify(error)).not.toContain("den-41");
});

test("a secret that a host sends a few characters to a line cannot be put together from the log", async ({
  box,
  team,
}) => {
  const host = `#!/usr/bin/env node
    const say = (message) => console.log(JSON.stringify(message));
    for (const text of ("It is " + process.env.DB_PASS).match(/.{1,4}/g))
      say({ type: "stream_event", event: { type: "content_block_delta", delta: { type: "text_delta", text } } });
    say({ type: "result", result: "Done" });`;
  team.configure({ agents: { host: { command: box.write("host.cjs", host, 0o755), host: "claude", env } } });
  const { runId } = await team.ask(["host", "Go"]);
  const joined = (name) =>
    [...box.read(`runs/${runId}/${name}`).matchAll(/"text":"(.*?)"/g)].map(([, text]) => text).join("");
  expect(joined("output.log")).not.toContain(env.DB_PASS);
  expect(box.read(`runs/${runId}/output.log`)).toContain('{"type":"result","result":"Done"}');
  expect(joined("events.jsonl")).toBe("It is [redacted]");
});

test("a failing event hook's last words are noted without its secrets", async ({ box, team }) => {
  Object.assign(box.env, env);
  const args = [box.write("hook.cjs", `${LEAK} process.exit(1)`)];
  team.configure({ eventHooks: [{ on: ["task.pending"], command: "node", args }] });
  await box.json("send --subject A");
  await team.settled();
  const failures = readFileSync(join(box.config, "../event-hooks/failures.log"), "utf8");
  expect(secretsIn(failures)).toEqual([]);
  expect(failures).toContain(REDACTED);
});

test("a terminal capture is read without its secrets, and no filter finds them", async ({ box, onTestFinished }) => {
  const key = `sk-ant-${"x1Y".repeat(30)}`;
  const lines = [
    `$ export ANTHROPIC_API_KEY=${key}`,
    `The password is ${env.DB_PASS.replace("garden", "\x1b[1mgarden\x1b[0m")}.`,
    `  A window that wraps by itself: ${key.slice(0, 15)}`,
    `  ${key.slice(15, 60)}`,
    `  ${key.slice(60)} and so on`,
    "-----BEGIN OPENSSH PRIVATE KEY-----",
    "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU",
    "x1Y=",
    "-----END OPENSSH PRIVATE KEY-----",
    "commit 0123456789abcdef0123456789abcdef01234567",
  ];
  box.configure({ rawLog: { files: [box.write("coder.log", banner({ columns: 200 }) + lines.join("\r\n"))] } });
  box.env.DB_PASS = env.DB_PASS;
  const mcp = await connectMcp(box, { args: ["--toolsets", "advisor"] });
  onTestFinished(() => mcp.client.close());
  const read = async (request) => JSON.stringify(await mcp.call("read_raw_log", request));
  const whole = await read({});
  expect(whole).not.toMatch(/x1Yx1Yx1Y|x1Y=|garden|b3Blbn/);
  expect(whole).toContain("> $ export ANTHROPIC_API_KEY=[redacted]");
  expect(whole).toContain("[redacted] and so on");
  expect(whole).toContain(lines.at(-1));
  for (const filter of ["KEY=sk-ant-x", "tulip-g", "b3Blbn"]) expect(await read({ filter })).toContain("no lines");
  expect((await box.run("raw-log")).stdout).toContain("> The password is [redacted].");
});
