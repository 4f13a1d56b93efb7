import { join } from "node:path";
import { expect } from "vitest";
import { permit } from "../../src/runs/rights/permit.ts";
import { rememberFolder } from "../../src/settings/known-folders.ts";
import { test } from "../support/fixtures.js";
import { settingsOf } from "./given-runs.js";

const COMMAND = { command: process.execPath, permissions: ["read-only", "edit"] };

/** Gives the permit's verdicts on one request: as a task that was sent, and as one that was asked. */
async function permits(box, config = {}) {
  for (const host of ["claude", "codex"]) box.write(join(box.bin, host), "", 0o755);
  const settings = await settingsOf(box, { ...config, agents: { script: COMMAND, ...config.agents } });
  rememberFolder(box.project, settings.paths);
  return (agent, { options, job, grant, ...rest } = {}) => {
    const request = { agent, workTree: box.project, permissions: "edit", ...rest };
    const asked = { routes: [{ agent }], fallbackOn: [], cwd: request.workTree, ...options, ...job };
    return [permit({ ...request, options }, settings), permit({ ...request, job: asked }, settings, grant)];
  };
}

const both = (verdict) => [verdict, verdict];
const refused = (reason) => ({ reason: expect.stringContaining(reason) });
const chosen = (agent, route, options) => ({ options: { routes: [{ agent, ...route }], ...options } });

test("the options reach the launcher", async ({ box }) => {
  const request = chosen("claude", { model: "big" }, { effort: "high", isOffline: true });
  const shape = { level: "edit", model: "big", effort: "high", isOffline: true };
  expect((await permits(box))("claude", request)).toMatchObject(both({ shape, folder: box.project }));
});

test.for([
  ["a model that is a flag", chosen("claude", { model: "--dangerously-skip-permissions" }), "cannot be the model"],
  ["an effort with a space", chosen("claude", {}, { effort: "high --x" }), "cannot be the effort"],
  ["an effort that the host lacks", chosen("claude", {}, { effort: "heroic" }), "has no effort named heroic"],
  ["an account that is a path", chosen("claude", { account: "../../.ssh" }), "has no account named"],
  ["a folder that is not known", { workTree: "/" }, "is not a known folder"],
])("%s is refused, however the run came about", async ([, request, reason], { box }) => {
  expect((await permits(box))("claude", request)).toMatchObject(both(refused(reason)));
});

test("a disabled agent is never run", async ({ box }) => {
  const verdicts = (await permits(box, { agents: { claude: { enabled: false } } }))("claude");
  expect(verdicts).toMatchObject(both({ code: "NOT_ALLOWED" }));
});

test("another agent gets its own model and account, and an effort only if it knows the word", async ({ box }) => {
  const verdictsFor = await permits(box, { agents: { claude: { model: "usual" } } });
  const request = chosen("codex", { model: "big", account: "work" }, { effort: "high" });
  expect(verdictsFor("claude", request)).toMatchObject(
    both({ account: undefined, shape: { model: "usual", effort: "high" } }),
  );
  expect(verdictsFor("script", request)).toMatchObject(both({ shape: { model: undefined, effort: undefined } }));
});

test.for([
  [{ isOffline: true }, "--offline"],
  [{ budget: { costUsd: 1 } }, "--max-cost"],
  [{ budget: { tokens: 1 } }, "--max-tokens"],
])("a limit is never dropped for an agent that cannot keep to it: %j", async ([options, flag], { box }) => {
  const verdicts = (await permits(box))("script", chosen("claude", {}, options));
  expect(verdicts).toMatchObject(both(refused(`script does not support ${flag}`)));
});

test("above the ceiling, a sent task is lowered and an ask is refused", async ({ box }) => {
  expect((await permits(box))("claude", { permissions: "full" })).toMatchObject([
    { level: "edit", shape: { level: "edit" } },
    refused("above the ceiling"),
  ]);
});

test("an agent that can only read may plan, and is given no edit that was asked", async ({ box }) => {
  const verdictsFor = await permits(box, { agents: { script: { ...COMMAND, permissions: ["read-only"] } } });
  expect(verdictsFor("script", { permissions: "plan" })).toMatchObject(both({ level: "read-only" }));
  expect(verdictsFor("script")).toMatchObject([
    { level: "read-only" },
    refused("not declared to run at the edit level"),
  ]);
});

test("a longer launch needs the person's own word, which the journal cannot give", async ({ box }) => {
  const verdictsFor = await permits(box);
  const asked = (grant) => verdictsFor("claude", { job: { timeoutSeconds: 9000 }, grant })[1];
  expect([{}, { isPersons: true }, { isRepeat: true }].map(asked)).toMatchObject([
    refused("only the person"),
    { timeoutSeconds: 9000 },
    { timeoutSeconds: 1800 },
  ]);
});

test("an HTTP model can be asked, and cannot be woken", async ({ box }) => {
  const verdictsFor = await permits(box, { agents: { local: { url: "http://127.0.0.1:1/v1", model: "m" } } });
  expect(verdictsFor("local", { permissions: "read-only" })).toMatchObject([
    refused("can only be asked"),
    { level: "read-only" },
  ]);
});
