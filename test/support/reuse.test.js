import { expect, onTestFinished } from "vitest";
import { ago, DAY, inCodex, test } from "./fixtures.js";
import { isReusable, SHORT_COMMANDS } from "./reuse.js";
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

function alone(command) {
  return [command];
}

/** Without what differs from one machine or second to the next. */
function comparable(result, box) {
  const steady = (text) =>
    text.replaceAll(box.root, "").replace(/\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\d+ ?[smh]\b|just now/g, "TIME");
  return { ...result, stdout: steady(result.stdout), stderr: steady(result.stderr) };
}

test("each command that may reuse a process says the same there as in a process of its own", async ({ box }) => {
  const other = new Scratch();
  onTestFinished(() => other.remove());
  box.reusesProcesses = true;
  for (const [command, options, code = 0] of DAY_OF_WORK) {
    const [reused, own] = await Promise.all(
      [box, other].map(async (one) => comparable(await one.run(command, options), one)),
    );
    expect.soft(own.code, `${command}: ${own.stderr}`).toBe(code);
    expect.soft(reused, command).toEqual(own);
  }
  expect(new Set(DAY_OF_WORK.map(([command]) => command.split(" ")[0]))).toEqual(SHORT_COMMANDS);
});

test("a command that stays, or whose Node needs options, gets a process of its own", () => {
  expect(isReusable(["--json", "--as", "ask", "status"], { NODE_OPTIONS: "clock" }, "clock")).toBe(true);
  expect(isReusable(["--as", "status", "ask"], {}, "clock")).toBe(false);
  expect(isReusable(["status"], { NODE_OPTIONS: "clock faults" }, "clock")).toBe(false);
});
