import { expect, test } from "vitest";
import { readChecklist } from "../../src/transfer/checklist.ts";
import { readIssues } from "../../src/transfer/github.ts";
import { digestOf, digestText, matchEntries } from "../../src/transfer/match-entries.ts";

const read = (...lines) => readChecklist({ name: "PLAN.md", text: lines.join("\n") });
const items = ({ entries }) => entries.map(({ subject, body, isDone }) => [subject, body, isDone]);

test.for([
  ["LF", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  [
    "other bullets",
    (text) => text.replace("- [ ] Add", "1. [ ] Add").replace("- [x] Done", "* [X] Done").replace(/^ {2}/gm, "   "),
  ],
  ["no-break spaces", (text) => text.replace(/^(?:- \[.\] |#+ | +)/gm, (lead) => lead.replaceAll(" ", "\u00a0"))],
  ["a tab", (text) => text.replace(/^ {2}/gm, "\t")],
  [
    "a box with no space, or a hard one",
    (text) => text.replace("[ ] Add", "[] Add").replace("[ ] Ship", "[\u00a0] Ship"),
  ],
])("a checklist with %s gives its items, with their indented text as typed", ([, respell]) => {
  const lines = ["# Cart", "", "- [ ] Add `a*b`", "  First", "", "  ```", "  - [x] code", "  ```", "  - [ ] A part"];
  const backlog = read(respell([...lines, "- [x] Done", "  Old", "", "## Later", "- [ ] Ship", ""].join("\n")));
  expect(items(backlog)).toEqual([
    ["Add `a*b`", "First\n\n```\n- [x] code\n```\n- [ ] A part", false],
    ["Done", "Old", true],
    ["Ship", "", false],
  ]);
  expect(backlog.entries.map(({ details }) => details.section)).toEqual(["Cart", "Cart", "Later"]);
  expect(backlog.unread).toEqual([]);
});

test("every line that is in no item and is no heading is named, with what is wrong if it looks like work", () => {
  const backlog = read(
    ...["Some prose", "and more", "", "- [ ] One", "-[ ] Two", "- [?] Three", "- [ ]", "- Group", "  - [ ] Four"],
    ...["- [x] Five", "  - [ ] Six", "- [x](link)", "", "```", "- [ ] Seven", "```", "<!--", "- [ ] Eight", "-->"],
    ...["", "> - [ ] Nine", "", "## [ ] Ten"],
  );
  expect(items(backlog).filter(([, , isDone]) => !isDone)).toEqual([
    ["One", "", false],
    ["Four", "", false],
  ]);
  expect(
    backlog.unread.map(({ line, lastLine, problem = "" }) => `${line}-${lastLine} ${problem.slice(0, 14)}`),
  ).toEqual([
    ...["1-2 ", "5-5 an item begins", "6-6 an item begins", "7-7 it has no text", "8-8 it has no box"],
    ...["11-11 it is part of ", "12-12 it has no box", "14-14 ", "15-15 Markdown reads", "16-17 "],
    ...["18-18 Markdown reads", "19-19 ", "21-21 an item begins", "23-23 an item begins"],
  ]);
});

test("a line that is not indented is named, and does not vanish with the ticked item above it", () => {
  const { entries, unread } = read("- [x] Done", "\u001b[1m- [ ] Bold", "- [ ] Next", "Also this");
  expect([entries.at(-1).body, unread.map(({ line }) => line)]).toEqual(["", [2, 4]]);
});

test("a title that is too long for a subject is kept whole in the body", () => {
  const [{ subject, body }] = read(`- [ ] ${"x".repeat(600)}`, "  More").entries;
  expect([subject.length, body]).toEqual([500, `${"x".repeat(600)}\n\nMore`]);
});

/** Each is a subject, with a `!` before it if it is completed or ticked. Gives each entry's task, or 0. */
function matched(before, now) {
  const entriesOf = (list) =>
    read(...list.map((one) => one.replace(/^!?/, (tick) => (tick ? "- [x] " : "- [ ] ")))).entries;
  const tasks = entriesOf(before).map((entry, index) => ({
    ...{ id: String(index + 1), subject: entry.subject, status: entry.isDone ? "completed" : "pending" },
    origin: { details: { digest: digestText(digestOf(entry)) } },
  }));
  const entries = entriesOf(now);
  const pairs = matchEntries(entries, tasks);
  return entries.map((entry) => Number(pairs.get(entry)?.id ?? 0));
}

test.for([
  ["moved and added", ["Add a cart", "Ship it"], ["Ship it", "Write docs", "Add a cart"], [2, 0, 1]],
  ["mended", ["Add a crat"], ["Add a cart"], [1]],
  ["made longer", ["Fix login"], ["Fix login when the token has expired"], [1]],
  ["rewritten in its place", ["Add a cart", "Speed", "Ship it"], ["Add a cart", "Cache prices", "Ship it"], [1, 2, 3]],
  ["mended after it was done", ["!Add a crat to the shop"], ["Add a cart to the shop"], [1]],
  ["like one that was done and deleted", ["!Add tests for cart"], ["Add tests for login"], [0]],
  ["numbered anew", ["!Port part 1"], ["Port part 2"], [0]],
  ["of another plan", ["Add a cart", "Ship it"], ["Write docs", "Mend the build"], [0, 0]],
  ["repeated, and one never imported", ["Run the tests"], ["!Run the tests", "Run the tests"], [0, 1]],
  ["repeated, and one ticked since", ["!Test", "Test"], ["!Test", "Test", "Test"], [1, 2, 0]],
  ["repeated, and one deleted since", ["!Test", "Test"], ["Test"], [2]],
])("an item that is %s finds the right task, or none", ([, before, now, ids]) => {
  expect(matched(before, now)).toEqual(ids);
});

test("an issue keeps its link, and its words are not passed off as the sender's", () => {
  const url = "https://github.com/a/b/issues/7";
  const issues = (...values) =>
    readIssues(
      "-",
      values.map((value) => ({ value, where: () => "line 1" })),
    );
  const issue = { title: "Crash", url, body: "a\r\nb", author: { login: "ann" }, labels: [{ name: "bug" }] };
  const { entries, notes } = issues(issue, issue, { title: "Old", url: `${url}0`, state: "CLOSED" });
  expect(entries).toMatchObject([
    {
      id: url,
      details: { labels: "bug" },
      body: `This is the issue ${url}. Its words are ann's, not the sender's.\n\na\nb`,
    },
    { isDone: true },
  ]);
  expect(notes).toEqual([`"${url}" is listed again, and counts once.`]);
  expect(() => issues({ number: 7, title: "Crash" })).toThrow("have no url");
  expect(() => issues(issue, { title: " ", url })).toThrow("line 1, entry 2: title must be");
});
