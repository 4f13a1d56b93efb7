import { expect } from "vitest";
import { newsFor } from "../../src/board/inbox/news.ts";
import { impliedTask } from "../../src/board/tasks/decide.ts";
import { moveTask } from "../../src/board/tasks/move.ts";
import { asksSomething } from "../../src/hosts/common/hook-format.ts";
import { test } from "../support/fixtures.js";
import { closes, does, given, opens, sends, showsLife, stores } from "./given.js";
import { cannotLaunch, due, ends, inRunOf, launches, settingsOf, uses, wakes } from "./given-runs.js";

const on = async (box, config) => given(uses(await settingsOf(box, config)));

function idle(who, facts, signs) {
  return [
    opens(who, { host: "claude", hasHostsName: true, ...facts }),
    showsLife(who, "idle", { hasBell: true, ...signs }),
  ];
}

const ASIDE = idle("claude@aside", { workTree: "/feature" });
const HERE = idle("claude@here");
const woken = (scenario) => due(scenario).filter((step) => !step.startsWith("hold"));

test("a task for a host's name goes to a run, not to a window in another checkout", async ({ box }) => {
  const scenario = (await on(box)).when(...ASIDE, wakes("claude"));
  expect([due(scenario), scenario.inbox("claude@aside")]).toEqual([["launch 1"], []]);
  expect(() => impliedTask("claim", scenario.view("claude@aside"))).toThrow("no task that can be claimed");
  expect(scenario.when(does("claude@aside", "claim")).task().status).toBe("working");
});

test("it goes to the window in the checkout that it was sent from", async ({ box }) => {
  const scenario = (await on(box)).when(
    ...HERE,
    ...ASIDE,
    wakes("claude", { workTree: "/feature" }),
    sends("human", "claude"),
  );
  expect([scenario.inbox("claude@aside"), scenario.inbox("claude@here")]).toEqual([["1 task"], ["2 task"]]);
  expect(due(scenario)).toEqual(["wake 1"]);
});

test("a window with a name of its own gets its tasks wherever it is", async ({ box }) => {
  const scenario = (await on(box)).when(
    ...idle("ann@aside", { workTree: "/feature", hasHostsName: undefined }),
    wakes("ann"),
  );
  expect([due(scenario), scenario.inbox("ann@aside")]).toEqual([["wake 1"], ["1 task"]]);
});

test("where no run can start, the window elsewhere is woken and told after all", async ({ box }) => {
  const scenario = (await on(box)).when(...ASIDE, wakes("claude"));
  const covered = [{ project: "shop", seq: scenario.seq }];
  expect(woken(scenario.when(cannotLaunch()))).toEqual(["wake 1"]);
  expect(newsFor(covered, scenario.view("claude@aside"))).toHaveLength(1);
});

test("with waking off, or with no wake, it is offered to the only window that there is", async ({ box }) => {
  expect((await on(box)).when(...ASIDE, sends("human", "claude")).inbox("claude@aside")).toEqual(["1 task"]);
  expect(due((await on(box, { wake: { enabled: false } })).when(...ASIDE, wakes("claude")))).toEqual(["hold 1"]);
  const unwoken = (await on(box, { wake: { enabled: false } })).when(...ASIDE, sends("human", "claude"));
  expect([due(unwoken), unwoken.inbox("claude@aside")]).toEqual([[], ["1 task"]]);
});

test("a window that has asked its person something is woken for an answer, but not for new work", async ({ box }) => {
  const asking = idle("claude@here", {}, { hasAsked: true });
  expect(due((await on(box)).when(...asking, wakes("claude")))).toEqual(["launch 1"]);
  const scenario = (await on(box)).when(
    ...asking,
    sends("human", "claude"),
    does("claude@here", "question", { body: "Which?" }),
  );
  expect(due(scenario.when(does("human", "answer", { body: "This", wake: true })))).toEqual(["wake 1"]);
});

test.for([
  ["Shall I drop the table?", true],
  ["**Which one?**\n1. The first\n2. The second", true],
  ["どちらにしますか？", true],
  ["Done. See https://example.com/?page=2", false],
  ["It is now `a ? b : c`, and\n```\nx = y ?? z\n```", false],
  [`Why did it fail? ${"The cache was stale. ".repeat(40)}`, false],
])("%j asks: %s", ([message, isSo]) => {
  expect(asksSomething(message)).toBe(isSo);
});

test("a result whose window has closed wakes no other, and waits in the inbox", async ({ box }) => {
  const finished = [does("bob", "claim"), does("bob", "done", { wake: true })];
  const sent = [...idle("claude@sender"), ...HERE, sends("claude@sender", "bob")];
  expect(due((await on(box)).when(...sent, ...finished))).toEqual(["wake 1"]);
  const scenario = (await on(box)).when(...sent, closes("claude@sender"), ...finished);
  expect([due(scenario), scenario.inbox("claude@here")]).toEqual([[], ["1 result"]]);
});

test("release passes a pending task from a busy window on to a run, which cannot pass it on again", async ({ box }) => {
  const scenario = (await on(box)).when(...HERE, showsLife("claude@here"), wakes("claude"));
  expect(due(scenario)).toEqual([]);
  expect(() => impliedTask("release", scenario.view("claude@here"))).toThrow("no task that can be released");
  scenario.when(does("claude@here", "release", { wake: true }));
  expect([due(scenario), scenario.inbox("claude@here"), scenario.notices()]).toEqual([
    ["launch 1"],
    [],
    ["task claude"],
  ]);
  expect(scenario.when(launches()).refusalOf(inRunOf("1", (who) => does(who, "release"))).code).toBe("CONFLICT");
  expect(scenario.when(inRunOf("1", (who) => does(who, "claim"))).task().status).toBe("working");
});

test("a task that the person has taken over starts no run, until they give it back", async ({ box }) => {
  const scenario = (await on(box)).when(
    wakes("ann"),
    launches(),
    inRunOf("1", (who) => does(who, "claim")),
  );
  scenario.when(stores("human", moveTask(scenario.task(), "attach")), ends("1"));
  expect([due(scenario), scenario.task().to, scenario.inbox("human")]).toEqual([[], "human", ["1 working"]]);
  scenario.when(does("human", "release", { wake: true }));
  expect([due(scenario), scenario.task().to]).toEqual([["launch 1"], "ann"]);
});
