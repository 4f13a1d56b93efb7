// Files that people write, or bring from other programs.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encode } from "@toon-format/toon";
import fc from "fast-check";
import { expect } from "vitest";
import { parse, stringify } from "yaml";
import { HOSTS } from "../../src/hosts/registry.ts";
import { parseConfig } from "../../src/settings/parse-config.ts";
import { V2_FORMAT } from "../../src/transfer/bridge-v2.ts";
import { readSource } from "../../src/transfer/read.ts";
import { graphOf, inputsFor } from "../../src/workflows/graph.ts";
import { parseSource } from "../../src/workflows/source.ts";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";
import { at, blockedBy, iso, issue, jsonLines, pretty, v1Task } from "../transfer/samples.js";
import { attempt, forAll, garbled, mutated } from "./support.js";

const SYNTAX = [...'{}[]:,"\n-#', "  ", "&a ", "*a", "<<: ", "{{", "}}", "? ", "!!binary ", "null", "steps."];

const folder = join(CHECKOUT, "templates", "workflows");
const WORKFLOWS = readdirSync(folder).map((name) => parse(readFileSync(join(folder, name), "utf8")));
const workflowFile = fc.oneof(
  ...Object.entries({ "a.yaml": stringify, "a.json": pretty, "a.toon": encode }).map(([name, write]) => {
    const texts = WORKFLOWS.map((value) => write(value));
    const changed = mutated(WORKFLOWS).map((value) => write(JSON.parse(pretty(value).replaceAll("\\ud800", "?"))));
    return fc.tuple(fc.constant(name), fc.oneof(changed, garbled(texts, SYNTAX)));
  }),
);

test("any workflow file gives steps that follow steps of its own, or a refusal", () =>
  forAll(200, [workflowFile], async ([name, text]) => {
    const { value, refusal } = await attempt(() => {
      const source = parseSource(name, text);
      const needed = Object.entries(source.spec.inputs ?? {}).filter(([, input]) => input?.default === undefined);
      const inputs = inputsFor(source, Object.fromEntries(needed.map(([input]) => [input, ["given"]])));
      return graphOf(source, { task: "Do it", inputs });
    });
    if (refusal) expect(refusal.line ?? 1).toBeLessThanOrEqual(text.split(/\r\n?|\n/).length);
    else expect(value.steps.flatMap(({ after }) => after).filter((index) => !value.steps[index])).toEqual([]);
  }));

const CONFIG = {
  ceiling: "edit",
  notify: false,
  agents: { mine: { command: "mine", args: ["-q"], permissions: ["edit"], env: { A: "b" } }, codex: { model: "m" } },
  rawLog: { files: ["~/a.log"] },
};

test("any config.json gives settings, or a refusal that names the line", () =>
  forAll(300, [fc.oneof(mutated([CONFIG]).map(pretty), garbled([pretty(CONFIG)], SYNTAX))], async (text) => {
    const { value, refusal } = await attempt(() => parseConfig(text, "config.json", HOSTS));
    if (refusal) expect(refusal.message).toMatch(/^config\.json, line \d+/);
    else expect(value).toBeTypeOf("object");
  }));

const ISSUES = [
  issue("a", {
    description: "Why",
    labels: ["x"],
    assignee: "codex",
    comments: [{ author: "me", text: "Hi", created_at: at(2) }],
  }),
  issue("b", { ...blockedBy("a"), status: "closed", closed_at: at(3), close_reason: "Done" }),
];
const BOARDS = [
  ISSUES,
  {
    version: 1,
    tasks: [v1Task("a", { status: "review_requested", question: "Which?", answer: "This", files: ["a"] })],
  },
  {
    format: V2_FORMAT,
    projects: [{ id: "site", path: "/site" }],
    agents: [{ name: "codex", capabilities_json: '["api"]', launch_argv_json: "[]" }],
    tasks: ["a", "b"].map((id) => ({ id, sender: "claude", state: "pending", subject: id, created_at: at(0) })),
    task_events: [{ id: 1, task_id: "a", kind: "done", actor: "codex", created_at: at(1), payload_json: "{}" }],
    task_dependencies: [{ task_id: "b", depends_on_task_id: "a" }],
    task_artifacts: [{ task_id: "a", path: "a.ts" }],
    metadata: [{ key: "coordinator:site", value: "codex", updated_at: at(1) }],
  },
  {
    ...{ format: "agentbridge-export", version: 1, nextId: 2, projects: [], agents: [{ name: "codex" }] },
    ...{ coordinators: [], advisors: [], rounds: [], posts: [] },
    tasks: [
      {
        ...{ id: "1", status: "pending", subject: "Own", from: "claude", priority: "normal", body: "", after: [] },
        ...{ createdAt: iso(0), updatedAt: iso(1), permissions: "edit", delivery: "queued" },
        thread: [{ kind: "comment", by: "codex", at: iso(1), body: "Hi" }],
      },
    ],
  },
];

test("any file to import gives whole tasks, or a refusal that names it", async ({ box }) => {
  const read = (text) => readSource(box.write("old.json", text));
  for (const board of BOARDS) expect((await read(pretty(board))).tasks).not.toEqual([]);
  const texts = [jsonLines(ISSUES), ...BOARDS.map(pretty)];
  const file = fc.oneof(mutated(BOARDS).map(pretty), mutated([ISSUES]).map(jsonLines), garbled(texts, SYNTAX));
  await forAll(300, [file], async (text) => {
    const { value, refusal } = await attempt(() => read(text));
    if (refusal) return expect(refusal.message).toContain("old.json");
    for (const record of value.tasks.map(({ slot }) => value.wholeTasks.get(slot))) {
      expect(record).toMatchObject({
        id: expect.any(String),
        subject: expect.stringMatching(/\S/),
        body: expect.any(String),
      });
      expect(Date.parse(record.createdAt) + Date.parse(record.updatedAt)).not.toBeNaN();
    }
  });
});
