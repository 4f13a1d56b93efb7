import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { clean } from "../../src/features/care/clean.ts";
import { inboxReply } from "../../src/features/items/list-replies.ts";
import { inbox } from "../../src/features/items/read.ts";
import { change } from "../../src/features/tasks/change.ts";
import { board } from "../../src/features/tasks/list-tasks.ts";
import { send } from "../../src/features/tasks/send.ts";
import { taskReply } from "../../src/features/tasks/task-replies.ts";
import { plainText, withFlags } from "../../src/replies/reply.ts";
import { Chain } from "../../src/store/journal/chain.ts";
import { inMemory } from "../../src/store/journal/file-bytes.ts";
import { Journal } from "../../src/store/journal/journal.ts";
import { fromPieces, toPieces } from "../../src/store/journal/layout.ts";
import { journalLines } from "../support/data-folder.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { lineOf } from "../support/journal-lines.js";
import { at } from "../transfer/samples.js";
import { forAll, mutated, soup } from "./support.js";

const awkward = soup(['\n "pages": ', ',\n "parts": ', ",", "\n", "]", '"', "\\", "語", "😀", "\0", "\u2028"], 6);

test("board.json gives back what was put in, whether it is read whole or by its pages", () => {
  const item = fc.record({ text: awkward, more: fc.jsonValue({ maxDepth: 1 }) });
  const some = (one) => fc.array(one, { minLength: 1, maxLength: 3 });
  const parts = fc.array(fc.tuple(awkward, some(fc.tuple(awkward, some(item)))), { maxLength: 3 });
  return forAll(150, [parts, some(item), awkward], (paged, loose, text) => {
    const content = { before: [text], tasks: loose, after: text };
    const write = (sections) =>
      Buffer.concat(Array.from(toPieces(content, { field: "tasks", sections }), (piece) => Buffer.from(piece)));
    const pagesOf = (pages) => pages.map(([label, items]) => ({ label, read: () => items }));
    const file = write(paged.map(([label, pages]) => ({ label, pages: () => pagesOf(pages) })));
    const plain = (value) => JSON.parse(JSON.stringify(value));
    const items = paged.flatMap(([, pages]) => pages.flatMap(([, items]) => items));
    expect(JSON.parse(file)).toMatchObject(plain({ ...content, tasks: [...loose, ...items] }));
    const { json, sections } = fromPieces(inMemory(file), () => new Error("A page is spoilt"));
    expect(json).toEqual(plain(content));
    expect(sections.map((one) => [one.label, one.pages().map((page) => [page.label, page.read()])])).toEqual(
      plain(paged),
    );
    // What is stored can be copied by the section, or by the page.
    expect(write(sections)).toEqual(file);
    expect(write(sections.map((one) => ({ label: one.label, pages: () => one.pages() })))).toEqual(file);
  });
});

test("torn lines, lines that lost their race and junk between the commits change nothing", ({ box }) => {
  const step = fc.record({ text: awkward, junk: awkward, torn: fc.nat(150) });
  return forAll(100, [fc.array(step, { maxLength: 8 })], async (steps) => {
    const commitLine = (seq, id, text) =>
      lineOf({
        v: 2,
        seq,
        id,
        prev: seq > 1 ? `won${seq - 1}` : null,
        at: at(0),
        actor: { name: "a" },
        events: [text],
      });
    const lines = steps.flatMap(({ text, junk, torn }, index) => {
      const [winner, loser] = ["won", "lost"].map((fate) => commitLine(index + 1, `${fate}${index + 1}`, text));
      return [junk, loser.slice(0, torn + 1) + loser, winner, loser];
    });
    const unfinished = commitLine(steps.length + 1, "unfinished", "");
    const journal = new Journal(box.write("journal", [...lines, unfinished].join("\n")), () => true);
    const [chain, read] = [new Chain(), []];
    chain.follow(journal, ({ id, events }) => read.push([id, ...events]));
    expect(read).toEqual(steps.map(({ text }, index) => [`won${index + 1}`, text]));
    expect(chain.damage).toBeUndefined();
  });
});

async function someCommits(box) {
  const { call } = openBoard(box);
  const [claude, codex] = ["claude", "codex"].map((as) => ({ as, session: `${as}-1` }));
  await call(claude, send, { subject: "One", to: "codex", body: "long ".repeat(200), key: "k", files: ["a.ts"] });
  await call(claude, send, { subject: "Two", after: ["1"], reviewer: "codex", skill: "api", to: "gemini" });
  await call(codex, inbox);
  for (const action of ["claim", "comment", "done"]) await call(codex, change, { action, id: "1", body: "Words" });
  await call(claude, inbox);
  await call(claude, clean, { all: true });
  await call(claude, change, { action: "reopen", id: "1", body: "Again" });
  return journalLines(box).map((line) => JSON.parse(line));
}

test("whatever a line of the journal holds, the board can be read and takes a new task", async ({ box }) => {
  const whole = await someCommits(box);
  const withEvent = (event) => [[...whole.slice(0, -1), { ...whole.at(-1), events: [event] }]];
  const restored = whole.at(-1).events.find(({ type }) => type === "task.restored");
  const records = [{ body: undefined }, { result: null }, { thread: [null] }, { notices: [null] }];
  const examples = [
    { type: { toString: 1 } },
    ...records.map((fields) => ({ ...restored, record: { ...restored.record, ...fields } })),
  ].map(withEvent);
  // A higher `v` is refused on purpose.
  const journal = mutated([whole]).filter(
    (commits) => !commits.some((commit) => typeof commit?.v === "number" && commit.v > 2),
  );
  await forAll(
    30,
    [journal],
    async (commits) => {
      rmSync(box.data, { recursive: true, force: true });
      box.write(join(box.data, "activity.jsonl"), commits.map((commit) => `${lineOf(commit)}\n`).join(""));
      const { call } = openBoard(box);
      const readAll = async (bridge) => {
        const replies = [inboxReply(await inbox(bridge), bridge)];
        const { shown: tasks } = await board(bridge, { all: true });
        for (const task of tasks) replies.push(await taskReply(task, bridge));
        for (const reply of replies) plainText(reply, withFlags({})) && (await reply.json());
        return tasks.map(({ subject }) => subject);
      };
      await call("codex", readAll);
      await call("claude", send, { subject: "New" });
      expect(await openBoard(box).call("claude", readAll)).toContain("New");
    },
    examples,
  );
});
