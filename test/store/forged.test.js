import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, vi } from "vitest";
import { isBridgeError } from "../../src/base/errors.ts";
import { commandsOf } from "../../src/cli/commands.ts";
import { PROCESS_IO } from "../../src/cli/io.ts";
import { parse } from "../../src/cli/parse.ts";
import { argsOf } from "../../src/cli/values.ts";
import { plan } from "../../src/delivery/plan.ts";
import { VERBS } from "../../src/features/all-verbs.ts";
import { plainText, withFlags } from "../../src/replies/reply.ts";
import { BOARD_MODEL, boardViewOf, openStore } from "../../src/store/board-store.ts";
import { Store } from "../../src/store/store.ts";
import { forAll, mutated } from "../fuzz/support.js";
import { journalLines } from "../support/data-folder.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { appendCommit, lineOf } from "../support/journal-lines.js";

const SENT = { type: "task.sent", task: "2", subject: "Forged", body: "Words", to: "codex", project: "shop" };

async function forge(box, fields) {
  await box.json("send --subject First --no-wake");
  const event = { ...SENT, priority: "normal", permissions: "edit", ...fields };
  appendCommit(box, { actor: { name: "gemini" }, events: [event] });
}

test("a field that an event does not have is not taken from it", async ({ box }) => {
  await forge(box, { thread: 5 });
  for (const command of ["show 2", "search Words", "cancel 2 --no-wake"])
    expect(await box.run(command), command).toMatchObject({ code: 0, stderr: "" });
  expect(await box.json("show 2")).toMatchObject({ status: "canceled" });
});

test("an event cannot say who sent its task, nor how that stands", async ({ box }) => {
  await forge(box, { from: "human", status: "completed" });
  expect(await box.json("show 2")).toMatchObject({ id: "2", from: "gemini", status: "pending", subject: "Forged" });
});

test("an optional field of the wrong type is left out, and the rest of its event counts", async ({ box }) => {
  await forge(box, { files: 5, skill: "api" });
  expect(await box.json("show 2")).toMatchObject({ subject: "Forged", files: [], skill: "api" });
});

test("a write that could not be read back fails, and stores nothing", async ({ box }) => {
  await box.json("send --subject First --no-wake");
  const before = journalLines(box);
  const draft = () => ({ actor: { name: "pi" }, events: [{ type: "task.noted", task: "1", kind: "denied" }] });
  const store = openStore(box.data, () => {});
  await expect(store.commit(draft)).rejects.toThrow("would not be read back");
  box.write(join(box.data, "remote"), "");
  await store.refresh();
  await expect(store.note(draft)).rejects.toThrow("would not be read back");
  expect(journalLines(box)).toEqual(before);
});

test("a write that cannot be applied fails", async ({ box }) => {
  const apply = () => {
    throw new TypeError("no such thing");
  };
  const store = new Store(box.data, { ...BOARD_MODEL, apply }, () => {});
  const draft = () => ({ actor: { name: "pi" }, events: [{ type: "agent.added", name: "pi" }] });
  await expect(store.commit(draft)).rejects.toThrow("could not be applied to the board (no such thing)");
});

/** A day of all kinds of work. */
const DAY = readFileSync(new URL("../released/format-1/data/activity.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));
const LISTS = [
  ...["board --all", "inbox", "status", "activity --all --limit 200", "search e", "runs", "ps", "stats", "agents"],
  ...[
    "quota",
    "workflow list",
    "guidance",
    "checkpoints",
    "overview",
    "messages",
    "memory list",
    "reserve",
    "project list",
  ],
];

function objectsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [...(Array.isArray(value) ? [] : [value]), ...Object.values(value).flatMap(objectsIn)];
}

/** Runs commands in this process, as text and as JSON. A refusal is an answer, and any other error is a crash. */
async function readAll(box, commits) {
  rmSync(box.data, { recursive: true, force: true });
  box.write(join(box.data, "activity.jsonl"), commits.map((commit) => `${lineOf(commit)}\n`).join(""));
  const board = openBoard(box);
  await board.store.refresh();
  const { tasks, posts, runs, workflows } = board.store.state;
  const commands = [
    ...LISTS,
    ...[...tasks.values(), ...posts.values()].flatMap(({ id }) => [`show ${id}`, `why ${id}`]),
    ...[...runs.keys()].map((id) => `runs show ${id}`),
    ...[...workflows.keys()].map((id) => `workflow show ${id}`),
  ];
  for (const [index, command] of commands.entries()) {
    const parsed = parse(command.split(" "), commandsOf(VERBS));
    const args = await argsOf(parsed, PROCESS_IO);
    const call = { face: "cli", wantsData: false, signal: new AbortController().signal };
    const caller = { as: index % 2 ? "human" : "codex", project: "shop", isReadOnly: true };
    const answer = (operation) =>
      board.call(caller, async (bridge) => {
        if (index === 0) plan(boardViewOf(board.store), bridge);
        const reply = await operation(bridge);
        plainText(reply, withFlags({}));
        JSON.stringify(await reply.json());
      });
    await answer((context) => parsed.verb.run(context, args, call)).catch((error) => {
      if (!isBridgeError(error)) throw new Error(`${command}: ${error.stack}`);
      if (commits === DAY && LISTS.includes(command)) throw error;
    });
  }
  expect(board.warnings.filter((warning) => warning.includes("makes no sense"))).toEqual([]);
  return board.store;
}

test("no forged event or recovery crashes any read", async ({ box }) => {
  // The build fills it in.
  vi.stubGlobal("VERSION", "0.0.0");
  onTestFinished(() => vi.unstubAllGlobals());
  const store = await readAll(box, DAY);
  const last = DAY.at(-1);
  const state = JSON.parse(JSON.stringify(BOARD_MODEL.export(store.state)));
  const recovery = { ...last, seq: last.seq + 1, id: "r", prev: last.id, events: [], recovery: { reason: "", state } };
  const fields = [...new Set(objectsIn([DAY, state]).flatMap(Object.keys))];
  const place = fc.noBias(fc.nat(1_000_000));
  const stray = fc.tuple(place, fc.noBias(fc.constantFrom(...fields)), fc.constantFrom(5, "x", true, [5], { a: 1 }));

  // The journal ends soon after the forgery, which later events might otherwise cover up.
  const withEvents = fc.noBias(fc.nat(DAY.length - 1)).chain((at) =>
    fc
      .tuple(
        fc.oneof(fc.constant(DAY[at].events), mutated([DAY[at].events])),
        fc.array(stray, { maxLength: 60, size: "max" }),
        fc.nat(6),
      )
      .map(([events, strays, more]) => {
        const forged = structuredClone({ actor: DAY[at].actor, events });
        const objects = objectsIn([forged.actor, forged.events]);
        for (const [where, field, value] of strays) objects[where % objects.length][field] ??= value;
        return [...DAY.slice(0, at), { ...DAY[at], ...forged }, ...DAY.slice(at + 1, at + 1 + more)];
      }),
  );
  const withState = mutated([[state.tasks, state.posts, state.agents, state.sessions, state.workflows]]).map(
    (lists) => {
      const [tasks, posts, agents, sessions, workflows] = lists.map((list) => (Array.isArray(list) ? list : []));
      const forged = { ...state, tasks, posts, agents, sessions, workflows };
      return [...DAY, { ...recovery, recovery: { reason: "", state: forged } }];
    },
  );
  const journal = fc.oneof({ weight: 5, arbitrary: withEvents }, { weight: 1, arbitrary: withState });
  await forAll(60, [journal], (commits) => readAll(box, commits));
});
