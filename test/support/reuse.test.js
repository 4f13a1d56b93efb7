import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import which from "which";
import { Checkout } from "../worktree/repository.js";
import { Team } from "./fakes.js";
import { ago, DAY, inCodex, test } from "./fixtures.js";
import { isReusable, REUSABLE_COMMANDS } from "./reuse.js";
import { Scratch } from "./scratch.js";

const START = JSON.stringify({ session_id: "one", hook_event_name: "SessionStart" });

/** Each succeeds, unless it has another code. */
const DAY_OF_WORK = [
  ["send --to codex --subject Old --no-wake", { env: ago(9 * DAY) }],
  ["cancel 1 --no-wake", { env: ago(9 * DAY) }],
  ["send --to codex --subject Cart --body-file - --no-wake", { input: "Größe" }],
  ["hook codex", { input: START }],
  ["inbox", { env: inCodex("one") }],
  ["whoami"],
  ["claim 2 --as codex"],
  ["question 2 --as codex --body Which --no-wake"],
  ["answer 2 --body This --no-wake"],
  ["release 2 --as codex --no-wake"],
  ["reassign 2 --to gemini --no-wake"],
  ["fail 2 --as gemini --body No --no-wake"],
  ["dismiss 2"],
  ["reopen 2 --no-wake"],
  ["claim 2 --as codex", {}, 5],
  ["claim 2 --as gemini"],
  ["review 2 --as gemini --no-wake"],
  ["review 2 --verdict changes --body More --no-wake"],
  ["claim 2 --as gemini"],
  ["done 2 --as gemini --result Done --no-wake"],
  ["send --subject Next --no-wake"],
  ["depend 3 --after 2 --no-wake"],
  ["comment 3 --body Soon --no-wake"],
  ["reserve src --as codex"],
  ["unreserve --as codex"],
  ["message --to codex --body Hello --no-wake"],
  ["log --what Noted"],
  ["guide --to codex --directive Slowly --no-wake"],
  ["checkpoint --as codex --summary Halfway --no-wake"],
  ["join pi", { env: inCodex("two") }],
  ["show 99", {}, 3],
  ["export ../all.json"],
  ["import ../all.json --dry-run"],
  ["statusline", { input: "{}" }],
  ["dispatch nobody Think", {}, 3],
  ["constitution", {}, 3],
  ["wake gemini"],
  ...["show 1", "status", "why 3", "board --all", "activity", "search Cart", "agents", "who-coordinates"].map(alone),
  ...["project list", "messages", "memory list", "context", "guidance", "checkpoints", "overview", "ps"].map(alone),
  ...["stats", "send --help", "reset", "clean --all"].map(alone),
];

const DAY_OF_RUNS = [
  ...["ask writer Go", "run writer Go", "fanout writer Go", "race writer Go", "runs", "providers"].map(alone),
  ...["dispatch writer Go --permissions edit --worktree", "wait 5", "worktree list", "diff 5", "land 5"].map(alone),
  ...["undo 5", "snapshot create", "pause", "send --to writer --subject Later", "edit 6 --subject Soon"].map(alone),
  ...["cancel 6", "resume", "courier", "report", "quota", "allowed", "trust", "endpoint list"].map(alone),
  ...["workflow list", "fix writer -- node --version", "complete -- sen"].map(alone),
  ...["setup --agent claude", "setup status", "uninstall", "doctor"].map(alone),
  ["plan -", { input: '[{ "subject": "One" }]' }],
  ["allow 1", {}, 3],
  ["deny 1", {}, 3],
  ["handoff 99 --to writer", {}, 3],
  ["pipeline", {}, 2],
  ["ensemble", {}, 2],
];

function alone(command) {
  return [command];
}

/** Without what differs from one machine or second to the next. */
function comparable(result, box) {
  const steady = (text) =>
    text
      .replaceAll(box.root, "")
      .replace(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?|[\d.]+ ?(ms|[smh])\b|just now/g, "TIME")
      .replace(/\b[\da-f]{4,}\b|[\d.]+ ?[kKMG]i?B|(?<=entry |run-)\d+|(?<=shop-\d-)\w+/g, "NUMBER")
      .replace(/ +/g, " ");
  return { ...result, stdout: steady(result.stdout), stderr: steady(result.stderr) };
}

/** Runs the commands in reused processes on `box`, and in their own on a second machine. `prepare` gets each team. */
async function expectTheSame(box, commands, prepare) {
  const other = new Scratch();
  onTestFinished(() => other.remove());
  box.reusesProcesses = true;
  const teams = [box, other].map((one) => new Team(one));
  for (const team of teams) prepare?.(team);
  for (const [command, options, code = 0] of commands) {
    const run = async (team) => {
      const result = await team.box.run(command, options);
      await team.settled();
      return comparable(result, team.box);
    };
    const [reused, own] = await Promise.all(teams.map(run));
    expect.soft(own.code, `${command}: ${own.stderr}`).toBe(code);
    expect.soft(reused, command).toEqual(own);
  }
}

test("a command on the board says the same in a reused process as in its own", async ({ box }) => {
  await expectTheSame(box, DAY_OF_WORK);
});

test("so does one that runs agents, lands their work or sets a host up", async ({ box }) => {
  await expectTheSame(box, DAY_OF_RUNS, (team) => {
    for (const name of ["git", "sh"]) symlinkSync(which.sync(name), join(team.box.bin, name));
    new Checkout(team.box, team.box.project).init().commit({ "a.txt": "A" });
    team.program(
      "writer",
      'if (process.cwd().includes("worktrees")) require("node:fs").writeFileSync("a.txt", "B"); console.log("Done");',
    );
  });
});

test("those are all the commands that may reuse a process", () => {
  const tried = [...DAY_OF_WORK, ...DAY_OF_RUNS].map(([command]) => command.split(" ")[0]);
  expect(new Set(tried)).toEqual(REUSABLE_COMMANDS);
});

test("a command that stays, or whose Node needs options, gets a process of its own", () => {
  expect(isReusable(["--json", "--as", "serve", "status"], { NODE_OPTIONS: "clock" }, "clock")).toBe(true);
  expect(isReusable(["--as", "status", "serve"], {}, "clock")).toBe(false);
  expect(isReusable(["status"], { NODE_OPTIONS: "clock faults" }, "clock")).toBe(false);
});
