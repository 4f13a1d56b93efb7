import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inClaude } from "../support/fixtures.js";
import { test } from "../support/team.js";
import { answers, READER } from "./steps.js";

const REFUSALS = [
  ["plain hi", "BAD_OPTION", 2, /read-only level.*agents\.plain\.permissions.*--permissions edit/],
  ["echo hi --effort high", "BAD_OPTION", 2, /does not support --effort/],
  ["echo:big hi", "BAD_OPTION", 2, /--model.*modelArgs/],
  ["echo hi --max-cost 1", "BAD_OPTION", 2, /--max-time works/],
  ["echo hi --attach pic.png", "BAD_OPTION", 2, /an image/],
  ["echo hi --attach data.bin", "BAD_OPTION", 2, /nor is it a PNG/],
  ["echo hi --attach gone.txt", "BAD_OPTION", 2, /ENOENT/],
  ["echo hi --schema broken.json", "BAD_OPTION", 2, /not valid JSON \(colon expected\), on line 2/],
  ["echo hi --schema odd.json", "BAD_OPTION", 2, /cannot be used/],
  ["echo hi --permissions root", "BAD_OPTION", 2, /Choose from: read-only/],
  ["echo hi --timeout soon", "BAD_OPTION", 2, /--timeout must be a number/],
  ["echo hi --cwd nowhere", "BAD_OPTION", 2, /is not a folder/],
  ["echo hi --fork", "BAD_OPTION", 2, /--session/],
  ["echo hi --fallback plain", "BAD_OPTION", 2, /plain cannot be run at the read-only/],
  ["echo hi --fallback claude --fallback-on ABORTED", "BAD_OPTION", 2, /Choose from: NOT_INSTALLED/],
  ["echo hi --bogus", "BAD_OPTION", 2, /Unknown option/],
  ["echo", "BAD_OPTION", 2, /prompt is missing/],
  ["claude hi --model=--yolo", "BAD_OPTION", 2, /cannot be the model/],
  ["claude hi --session title", "BAD_OPTION", 2, /no session of claude/],
  ["claude hi --permissions full", "NOT_ALLOWED", 5, /above the ceiling/],
  ["codex hi", "NOT_INSTALLED", 3, /program codex was not found/],
  ["codx hi", "UNKNOWN_AGENT", 3, /Did you mean codex/],
];

test("what cannot be done is refused with the way out, before anything is stored or started", async ({ box, team }) => {
  team.agent("plain", [[]]);
  team.agent("echo", [[]], READER);
  team.host("claude", [[]]);
  const files = { "pic.png": "x", "data.bin": "\0", "broken.json": '{\n"a" 1}', "odd.json": '{"type":"whole"}' };
  for (const [name, content] of Object.entries(files)) box.write(join("shop", name), content);
  for (const [line, code, exitCode, words] of REFUSALS) {
    const result = await team.ask(line.split(" "));
    expect(result, line).toMatchObject({ ok: false, runId: null, status: "refused", exitCode, error: { code } });
    expect(`${result.error.message} ${result.error.next}`, line).toMatch(words);
  }
  expect((await box.run("fanout echo,plain hi")).code).toBe(2);
  expect((await box.run("race echo,claude hi --permissions edit --in-place")).stderr).toContain("without --in-place");
  expect([team.launches, team.commits]).toEqual([[], []]);
});

test("an agent is confined to its folder, its time limit and the hourly cap, and the person is not", async ({
  box,
  team,
}) => {
  team.program("echo", 'console.log("Done")', { timeoutSeconds: 60 });
  team.configure({ wake: { launchesPerHour: 1 } });
  const env = inClaude("s1");
  const outside = ["echo", "hi", "--cwd", box.folder("outside")];
  const long = ["echo", "hi", "--timeout", "61"];
  expect(await team.ask(outside, { env })).toMatchObject({ exitCode: 5, runId: null });
  expect(await team.ask(long, { env })).toMatchObject({ exitCode: 2, runId: null });
  team.configure({ workspaces: [outside[3]] });
  expect(await team.ask(outside, { env })).toMatchObject({ ok: true });
  const capped = await team.ask(["echo", "hi", "--fallback", "echo"], { env });
  expect(capped).toMatchObject({
    attempts: 0,
    fallback: null,
    error: { code: "RATE_LIMITED", retryAfterMs: expect.any(Number) },
  });
  expect(await team.ask(long)).toMatchObject({ ok: true });
});

test("a job that is written into the journal by hand gets nothing that the settings do not allow", async ({
  box,
  team,
}) => {
  team.host("claude", [[answers("Ran")]]);
  await team.send("claude", ["--no-wake"]);
  const secret = box.write("secret/0", "The secret");
  const forgeries = [
    [{ permissions: "full" }, {}, /above the ceiling/],
    [{ workTree: box.folder("secret") }, { cwd: box.folder("secret") }, /not a known folder/],
    [{}, { cwd: box.home }, /is outside/],
    [{}, { routes: [{ agent: "claude", model: "--dangerously-skip-permissions" }] }, /cannot be the model/],
    [{}, { session: { id: "--help" } }, /cannot be the session/],
    [{}, { timeoutSeconds: 604_800 }, /Only the person/],
    [
      {},
      { attachments: { folder: "../../../secret", files: [{ name: "0", mediaType: "text/plain" }] } },
      /attachments have gone/,
    ],
  ];
  for (const [index, [run, job]] of forgeries.entries()) {
    const task = String(index + 10);
    const usual = {
      task,
      from: "human",
      subject: "x",
      routes: [{ agent: "claude" }],
      fallbackOn: [],
      cwd: box.project,
      nesting: 1,
    };
    const place = {
      agent: "claude",
      project: "shop",
      workTree: box.project,
      permissions: "edit",
      chain: "c",
      items: [],
    };
    team.writeByHand([
      {
        type: "task.sent",
        task,
        subject: "x",
        body: "x",
        to: "claude",
        project: "shop",
        priority: "normal",
        permissions: "edit",
      },
      {
        type: "run.started",
        run: { id: `run-${task}`, ...place, queued: true, unattended: true, ...run, job: { ...usual, ...job } },
      },
    ]);
  }
  await box.json("ps");
  await team.settled();
  for (const [index, [, , words]] of forgeries.entries()) {
    expect((await box.json(`runs show run-${index + 10}`)).error.message).toMatch(words);
  }
  expect([team.launches, existsSync(secret)]).toEqual([[], true]);
});

test("a key that was pasted into the settings is not repeated", async ({ box, team }) => {
  for (const agent of [{ keyVariable: "sk-secret" }, { url: "https://me:secret@example.test/v1" }]) {
    team.configure({ agents: { local: agent } });
    const { code, stderr } = await box.run("providers");
    expect([code, stderr.includes("secret")]).toEqual([2, false]);
  }
});
