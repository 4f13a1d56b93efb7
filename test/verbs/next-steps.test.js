import { expect, test } from "vitest";
import { BLANK, commandOf, suggest } from "../../src/base/suggestion.ts";
import { VERBS } from "../../src/features/all-verbs.ts";
import { toolCalls } from "../../src/mcp/dialect.ts";
import { toolsOf } from "../../src/mcp/tools.ts";

const dialectOf = (...toolsets) =>
  toolCalls(toolsOf(VERBS).filter((tool) => tool.toolsets.some((name) => toolsets.includes(name))));

test.for([
  [suggest("inbox"), ["board"], "agentbridge inbox", "bridge_inbox"],
  [
    suggest("done", "3", { result: BLANK }),
    ["board"],
    "agentbridge done 3 --result '…'",
    'bridge_done {"task_id":"3","result":"…"}',
  ],
  [
    suggest("show", "3", { project: "api" }),
    ["board"],
    "agentbridge show 3 --project api",
    'bridge_show {"task_id":"3","project":"api"}',
  ],
  [
    suggest("board", [], { all: true, limit: "40" }),
    ["board"],
    "agentbridge board --all --limit 40",
    'bridge_board {"all":true,"limit":40}',
  ],
  [suggest("cancel", "3"), ["board"], "agentbridge cancel 3", 'bridge_update {"action":"cancel","task_id":"3"}'],
  [suggest("guidance"), ["board"], "agentbridge guidance", "bridge_inbox"],
  [suggest("guidance"), ["board", "coder"], "agentbridge guidance", "read_guidance"],
  [
    suggest("guidance ack", "7"),
    ["board"],
    "agentbridge guidance ack 7",
    'bridge_update {"action":"ack","task_id":"7"}',
  ],
  [
    suggest("guidance ack", ["7", "8"]),
    ["board", "coder"],
    "agentbridge guidance ack 7 8",
    'ack_guidance {"ids":["7","8"]}',
  ],
  [
    suggest("guide", [], { to: "pi" }),
    ["advisor"],
    "agentbridge guide --to pi",
    'write_guidance {"target_agent":"pi"}',
  ],
  [
    suggest("unreserve", "src"),
    ["team"],
    "agentbridge unreserve src",
    'bridge_reserve {"release":true,"globs":["src"]}',
  ],
  [suggest("ps"), ["runs"], "agentbridge ps", "list_runs"],
  [suggest("runs wait", "run-2"), ["runs"], "agentbridge runs wait run-2", 'wait_run {"run_id":"run-2"}'],
])("%j is worded for each face", ([suggestion, toolsets, command, call]) => {
  const dialect = dialectOf(...toolsets);
  expect([commandOf(suggestion), dialect.word(suggestion), dialect.restate(command)]).toEqual([command, call, call]);
});

test.for([suggest("why", "3"), suggest("guidance ack", ["7", "8"]), suggest("inbox", [], { project: "api" })])(
  "%j stays a command where no tool can say all of it",
  (suggestion) => {
    expect(dialectOf("board").word(suggestion)).toBe(commandOf(suggestion));
  },
);

test("a value stays one word of the command, whatever is in it", () => {
  expect(commandOf(suggest("wake", "a b'; $(x)"))).toBe("agentbridge wake 'a b'\\''; $(x)'");
});
