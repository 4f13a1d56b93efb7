import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { LAUNCHERS } from "../../src/hosts/launchers.ts";
import { follow as followReasonix } from "../../src/hosts/reasonix/stream.ts";
import { HOSTS } from "../../src/hosts/registry.ts";
import { ProcessOutput } from "../../src/runs/process/output.ts";
import { recorded } from "../launchers/recorded-host.js";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";
import { cuts, expectSoundEvents, forAll, mutated } from "./support.js";

const STREAMS = readdirSync(join(CHECKOUT, "test", "support", "streams")).map((name) => basename(name, ".jsonl"));

/** No process is started: the launcher is handed the lines as if its host had printed them. */
async function eventsFrom(host, lines, box) {
  const events = [];
  const context = {
    signal: new AbortController().signal,
    emit: (event) => events.push(event),
    file: (name) => join(box.root, name),
    listen() {},
    start({ onMessage }) {
      const play = () => {
        for (const line of lines) if (typeof line === "object" && line !== null) onMessage(line);
        return { code: 0, tail: "" };
      };
      return { send() {}, endInput() {}, dismiss() {}, ended: Promise.resolve().then(play) };
    },
  };
  const request = {
    ...{ runId: "r1", prompt: "Hi", level: "full", cwd: box.project, env: box.env },
    ...{ images: [], history: [], identity: {}, args: [], servers: {}, commands: [], secretFiles: [] },
    ...{ ownVariables: [], repositorySettings: [], unapproved: [] },
  };
  // The recorded streams of Codex are those of `exec`.
  const launcher = LAUNCHERS[host === "codex" ? "exec" : host];
  // Its launcher would first furnish a home folder for each case.
  await (host === "reasonix" ? followReasonix({}, 1000, context) : launcher.launch(request, context));
  return events;
}

test.for(["claude", "codex", "gemini", "opencode", "pi", "reasonix"])(
  "a stream of %s with parts missing or of other types gives events of the right types",
  async (host, { box }) => {
    const streams = STREAMS.filter((name) => name.startsWith(`${host}-`)).map(recorded);
    expect(await eventsFrom(host, streams[0], box)).not.toEqual([]);
    await forAll(50, [mutated(streams)], async (lines) => expectSoundEvents(await eventsFrom(host, lines, box)));
  },
);

test("a host's messages arrive whole, however its output is cut and whatever it prints between them", () => {
  const message = fc.record({ text: fc.string({ unit: "binary" }) });
  return forAll(200, [fc.array(fc.tuple(message, fc.string())), cuts], (pairs, cut) => {
    const messages = [];
    const output = new ProcessOutput({ onMessage: (one) => messages.push(one) }, { logStream: () => () => {} });
    const printed = pairs.map(([one, noise]) => `note: ${noise}\r\n${JSON.stringify(one)}`).join("\n");
    for (const chunk of cut(Buffer.from(printed))) output.take("stdout", chunk);
    output.finish();
    expect(messages).toEqual(pairs.map(([one]) => one));
  });
});

test("any input to a hook gives a call with a session and a folder that are text, or none", () => {
  const input = {
    ...{ hook_event_name: "PreToolUse", session_id: "s", conversation_id: "s", cwd: "/a", workspace_roots: ["/a"] },
    ...{ tool_name: "Edit", tool_input: { file_path: "a.ts", command: "*** Update File: a.ts" }, source: "startup" },
  };
  return forAll(200, [mutated([input]), fc.constantFrom("start", "prompt", "tool", "stop")], (odd, moment) => {
    for (const { hook } of HOSTS) {
      const { session = "", cwd = "" } = hook?.parse(odd, moment) ?? {};
      expect([typeof session, typeof cwd]).toEqual(["string", "string"]);
    }
  });
});
