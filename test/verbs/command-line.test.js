import { expect, test } from "vitest";
import { WHOLE_PROGRAM } from "../../src/cli/all-commands.ts";
import { commandsOf } from "../../src/cli/commands.ts";
import { parse } from "../../src/cli/parse.ts";
import { argsOf } from "../../src/cli/values.ts";

const commands = commandsOf(WHOLE_PROGRAM.verbs);
const io = { cwd: () => "/nowhere", stdin: () => [Buffer.from("Piped")] };

async function read(line) {
  const parsed = parse(Array.isArray(line) ? line : line.split(" "), commands, WHOLE_PROGRAM.alone);
  return "asks" in parsed
    ? { asks: parsed.asks, of: parsed.about }
    : { verb: parsed.verb.name, ...parsed.options, ...(await argsOf(parsed, io)) };
}

test.for([
  ["send --subject S", { verb: "send", subject: "S", wake: true }],
  ["--as pi --json send --subject=S --no-wake", { verb: "send", as: "pi", json: true, subject: "S", wake: false }],
  ["send --body --json", { verb: "send", body: "--json", wake: true }],
  ["send --body --help", { verb: "send", body: "--help", wake: true }],
  ["send --to a --to b", { verb: "send", to: "b", wake: true }],
  ["send --files a,b c --to pi --files d", { verb: "send", files: ["a", "b", "c", "d"], to: "pi", wake: true }],
  ["send --body-file -", { verb: "send", body: "Piped", wake: true }],
  ["done --files=a 3", { verb: "done", id: "3", files: ["a"], wake: true }],
  ["ask --fallback a,b pi Hi", { verb: "ask", agent: "pi", prompt: "Hi", fallback: ["a", "b"] }],
  ["ask pi -- --x", { verb: "ask", agent: "pi", prompt: "--x" }],
  ["guide --question a,b --question c", { verb: "guide", questions: ["a,b", "c"], wake: true }],
  ["board", { verb: "board", limit: 20 }],
  ["board --json", { verb: "board", json: true }],
  ["runs --all --limit 3", { verb: "runs list", all: true, limit: 3 }],
  ["runs --full show 4", { verb: "runs show", id: "4", full: true }],
  ["raw-log -n5", { verb: "raw-log", lines: 5 }],
  ["search two words", { verb: "search", query: "two words", limit: 20 }],
  [["unreserve", ""], { verb: "unreserve", globs: [""] }],
  ["setup --relays --no-relays", { verb: "setup", relays: false }],
  ["migrate old", { verb: "import", path: "old" }],
  ["pipeline Task -- npm test -x", { verb: "pipeline", words: ["Task"], test: ["npm", "test", "-x"] }],
  ["workflow run w --input a=1 --input a=b=2", { verb: "workflow run", workflow: "w", inputs: { a: ["1", "b=2"] } }],
  ["serve", { verb: "serve", port: 8787, host: "127.0.0.1" }],
  [[], { verb: "agentbridge" }],
  ["--as pi", { verb: "agentbridge", as: "pi" }],
  ["help runs", { asks: "help", of: "runs" }],
  ["runs show --bogus -h", { asks: "help", of: "runs" }],
  ["-V", { asks: "version" }],
])("%j is read", async ([line, expected]) => {
  expect(await read(line)).toEqual(expected);
});

/** The words are parted by `|`. */
test.for([
  ["send|codex|Fix it", { to: "codex", text: "Fix it" }],
  ["send|codex|Fix", { to: "codex", text: "Fix" }],
  ["send|Fix it", { text: "Fix it" }],
  ["send|--to|codex|Fix", { to: "codex", text: "Fix" }],
  ["send|codex|--subject|S", { to: "codex", subject: "S" }],
  ["send|codex|-", { to: "codex", text: "Piped" }],
  ["send|codex|--|--force is broken", { to: "codex", text: "--force is broken" }],
  ["comment|3|Good", { id: "3", body: "Good" }],
  ["done|3|-", { id: "3", result: "Piped" }],
  ["done|It works", { result: "It works" }],
  ["done|Fixed", { id: "Fixed" }],
  ["done|3 4", { id: "3 4" }],
  ["answer|3|--body|42", { id: "3", body: "42" }],
  ["cancel|3|4|Not needed", { id: "3", others: ["4"], body: "Not needed" }],
  ["review|3|approve", { id: "3", verdict: "approve" }],
  ["review|3|changes|Add a test", { id: "3", verdict: "changes", body: "Add a test" }],
  ["review|3|Ready", { id: "3", body: "Ready" }],
  ["reassign|3|pi|Too slow", { id: "3", to: "pi", body: "Too slow" }],
  ["handoff|3|pi", { id: "3", to: "pi" }],
  ["message|Main is red", { body: "Main is red" }],
  ["guide|pi|Stop", { to: "pi", directive: "Stop" }],
  ["checkpoint|Tests pass", { summary: "Tests pass" }],
  ["snapshot|create|Before", { message: "Before" }],
  ["workflow|run|w|Add a retry", { workflow: "w", task: "Add a retry" }],
])("%s needs no flags", async ([line, expected]) => {
  const { verb, wake, ...args } = await read(line.split("|"));
  expect(args).toEqual(expected);
});

test.for([
  ["send --to", "--to has no value"],
  ["send --no-wake=yes", "--no-wake takes no value"],
  ["send --constructor x", "Unknown option"],
  ["cancel", "cancel needs <id>"],
  ["claim 1 2", "too many arguments for claim"],
  ["send codex Fix it", "too many arguments for send"],
  ["send pi Fix --to codex", '"pi" stands in the place of --to'],
  ["send pi - --body-file -", "only one text"],
  ["done 3 --result Added tests", '"tests" stands in the place of --result'],
  ["comment 3 Good --body-file -", '"Good" stands in the place of --body'],
  ["review 3 approve --verdict changes", "stands in the place of --verdict"],
  ["done 3 4", "looks like an id"],
  ["undo 3 why", "too many arguments for undo"],
  ["log list", "too many arguments for log"],
  ["runs shw 1", "Choose from: list, show"],
  ["runs show 1 --days 2", "runs show has no option --days"],
  ["runs purge", "runs purge needs --days"],
  ["redact --text secret", "Unknown option"],
  ["serve --port 70000", "whole number from 0 to 65535"],
  ["board --limit -1", "whole number"],
  ["checkpoint --summary-file - --next-file -", "only one text"],
  ["ask pi - --attach -", "only one text"],
  ["--json", "No command was given"],
])("%s is refused", async ([line, cause]) => {
  await expect(read(line)).rejects.toMatchObject({ code: "BAD_INPUT", message: expect.stringContaining(cause) });
});

test.for([
  ["status 2", /^To read one task, run `agentbridge show 2`\. Run/],
  ["log 2", /^To read one task/],
  ["status all", /^For example/],
  ["send codex -- -x --no-wake", /^Options go before --\./],
  ["send codex Fix it", /^A text of several words needs quotes/],
  ["snapshot create Before it", /^A text of several words needs quotes/],
  ["log Deployed it", /^A text of several words needs quotes/],
])("the advice for %s fits the mistake", async ([line, advice]) => {
  await expect(read(line)).rejects.toMatchObject({ next: expect.stringMatching(advice) });
});
