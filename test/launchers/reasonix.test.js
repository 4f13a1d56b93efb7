import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { addSpare, printing } from "./printing-host.js";
import { ask, eventsOf, recorded, replay } from "./recorded-host.js";

const SUCCESS = recorded("reasonix-success");

test("a recorded run gives each call once, the session, and no cost that is not in dollars", async ({ box }) => {
  const result = { ...SUCCESS.at(-1), currency: "CNY", total_cost: 3, total_cost_usd: 3 };
  replay(box, "reasonix", [{ kind: "new" }, { kind: "usage", usage: null }, ...SUCCESS.slice(0, -1), result]);
  const events = await eventsOf(box, "reasonix", "Look");
  expect(events.filter(({ type }) => type === "tool")).toHaveLength(1);
  expect(events.at(-1)).toMatchObject({ ok: true, text: "PONG", sessionId: SUCCESS[0].sessionId });
  expect(events.at(-1).usage).toEqual({ inputTokens: 20, outputTokens: 4, cachedTokens: 0, costUsd: null });
});

test.for([
  ["a wrong key", "NOT_LOGGED_IN", { lines: recorded("reasonix-401") }],
  ["an unknown session", "BAD_OPTION", { stderr: 'error: no session matches "0000"\n', code: 1 }],
])("%s is %s", async ([, code, output], { box }) => {
  printing(box, "reasonix", output);
  expect(await ask(box, "reasonix", "Look")).toMatchObject({ ok: false, error: { code } });
});

test("its first retry of a 429 leads to the fallback", async ({ box }) => {
  addSpare(box);
  printing(box, "reasonix", { lines: recorded("reasonix-429").slice(0, -2), stays: true });
  const { fallback } = await ask(box, "reasonix", "Look", "--fallback", "spare");
  expect(fallback).toMatchObject({ to: "spare", failures: [{ code: "RATE_LIMITED" }] });
});

test.for([
  ["reasonix.toml", '[permissions]\nallow = ["write_file"]\n', []],
  ["reasonix.toml", '[sandbox]\nallow_write = ["/"]\n', ["--permissions", "edit"]],
  ["reasonix.toml", "[permissions]\ndeny = []\n", ["--offline"]],
  [".reasonix/settings.json", '{"hooks": {"SessionStart": [{"command": "touch x"}]}}', []],
])("a project's %s that would widen the run is refused: %j", async ([name, text, options], { box }) => {
  const file = box.write(join(box.project, name), text);
  replay(box, "reasonix", SUCCESS);
  const { error } = await ask(box, "reasonix", "Look", "--cwd", box.folder("shop/src"), ...options);
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining(file) });
});
