import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { ask, recorded, replay } from "./recorded-host.js";

const SUCCESS = recorded("pi-success");
const [SESSION] = SUCCESS;
const [, LIMITED, RETRY] = recorded("pi-429");
const SPARE = { command: "node", args: ["-p", "'Spare'"], permissions: ["read-only"] };

test("a retry that succeeds and unknown lines leave the answer and the usage as they are", async ({ box }) => {
  const noise = [{ type: "message_end", message: null }, { type: "something_new" }];
  const launch = replay(box, "pi", [SESSION, LIMITED, RETRY, ...noise, ...SUCCESS.slice(1)]);
  const result = await ask(box, "pi", "Count the geese", "--system-prompt", "Be terse");
  expect(result).toMatchObject({ ok: true, text: "PONG", sessionId: SESSION.id, model: "m1" });
  expect(result.usage).toEqual({ inputTokens: 20, outputTokens: 4, cachedTokens: 0, costUsd: null });
  expect(launch().stdin).toContain("Count the geese");
  expect(launch().args.join()).not.toMatch(/geese|terse/);
});

test("a 401 and an unfinished run fail, although pi exits with 0", async ({ box }) => {
  replay(box, "pi", recorded("pi-401"));
  expect(await ask(box, "pi", "Look")).toMatchObject({ ok: false, error: { code: "NOT_LOGGED_IN" } });
  replay(box, "pi", SUCCESS.slice(0, -1));
  expect(await ask(box, "pi", "Look")).toMatchObject({ ok: false, error: { code: "AGENT_FAILED" } });
});

test("the first 429 falls back while pi still waits", async ({ box }) => {
  box.configure({ agents: { spare: SPARE } });
  replay(box, "pi", [SESSION, LIMITED, RETRY], { stays: true });
  expect(await ask(box, "pi", "Look", "--fallback", "spare")).toMatchObject({ ok: true, agent: "spare" });
});

test.for([
  ["No API key found for openai.", "NOT_LOGGED_IN"],
  ["Session found in different project: /elsewhere", "BAD_OPTION"],
])("a plain %j is %s", async ([words, code], { box }) => {
  box.write(join(box.bin, "pi"), `#!/usr/bin/env node\nconsole.error(${JSON.stringify(words)});`, 0o755);
  expect(await ask(box, "pi", "Look")).toMatchObject({ error: { code, message: expect.stringContaining(words) } });
});
