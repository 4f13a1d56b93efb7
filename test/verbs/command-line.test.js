import { expect, test } from "vitest";
import { WHOLE_PROGRAM } from "../../src/cli/all-commands.ts";
import { commandsOf } from "../../src/cli/commands.ts";
import { parse } from "../../src/cli/parse.ts";
import { argsOf } from "../../src/cli/values.ts";

const commands = commandsOf(WHOLE_PROGRAM.verbs);
const io = { cwd: () => "/nowhere", stdin: () => [Buffer.from("Piped")] };

async function read(line) {
  const parsed = parse(Array.isArray(line) ? line : line.split(" "), commands);
  return "asks" in parsed
    ? { asks: parsed.asks, of: parsed.command?.name }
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
  [[], { asks: "help" }],
  ["help runs", { asks: "help", of: "runs" }],
  ["runs show --bogus -h", { asks: "help", of: "runs" }],
  ["-V", { asks: "version" }],
])("%j is read", async ([line, expected]) => {
  expect(await read(line)).toEqual(expected);
});

test.for([
  ["send --to", "--to has no value"],
  ["send --no-wake=yes", "--no-wake takes no value"],
  ["send --constructor x", "Unknown option"],
  ["cancel", "cancel needs <id>"],
  ["claim 1 2", "too many arguments for claim"],
  ["runs shw 1", "Choose from: list, show"],
  ["runs show 1 --days 2", "runs show has no option --days"],
  ["runs purge", "runs purge needs --days"],
  ["redact --text secret", "Unknown option"],
  ["serve --port 70000", "whole number from 0 to 65535"],
  ["board --limit -1", "whole number"],
  ["checkpoint --summary-file - --next-file -", "only one text"],
  ["ask pi - --attach -", "only one text"],
  ["help sned", "Did you mean send?"],
  ["--json", "No command was given"],
])("%s is refused", async ([line, cause]) => {
  await expect(read(line)).rejects.toMatchObject({ code: "BAD_INPUT", message: expect.stringContaining(cause) });
});
