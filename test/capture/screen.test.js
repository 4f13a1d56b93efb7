import { describe, expect } from "vitest";
import { test } from "../support/fixtures.js";
import { banner, fullScreen, painted, progressBar } from "./terminal.js";

const numbered = (amount, word = "line") => Array.from({ length: amount }, (_, index) => `${word} ${index + 1}`);

/** The lines that are not blank. One command reads them all, since starting it is most of a test's cost. */
async function shown(box, captures) {
  const names = Object.keys(captures);
  box.configure({ rawLog: { files: names.map((name, index) => box.write(`${index}.log`, captures[name])) } });
  const read = (await box.json("raw-log --lines 1000")).captures;
  return Object.fromEntries(names.map((name, index) => [name, read[index].lines.filter(Boolean)]));
}

async function expectAll(box, size, cases) {
  const part = (pick) => Object.fromEntries(Object.entries(cases).map(([name, pair]) => [name, pick(pair)]));
  expect(
    await shown(
      box,
      part(([bytes]) => banner(size) + bytes),
    ),
  ).toEqual(part(([, lines]) => lines));
}

test("a shell's output reads as it last stood", ({ box }) =>
  expectAll(
    box,
    { columns: 40, rows: 6 },
    {
      colours: ["\x1b[1;38;5;196mFAIL\x1b[0m \x1b[4:3mcart\x1b(B\x1b[m\r\n", ["FAIL cart"]],
      "titles and links": ["\x1b]0;shop\x07\x1b]8;;file:///a\x1b\\a.js\x1b]8;;\x1b\\\x1bP+q544e\x1b\\", ["a.js"]],
      "a title without an end": ["\x1b]0;shop\r\nnext", ["next"]],
      "private sequences": ["one\r\ntwo\x1b[>4;2m\x1b[>5u\x1b[<u\x1b[?2026$p\x1b[2 q!", ["one", "two!"]],
      "a progress bar": [`${progressBar("Fetching")}Fetched\r\n`, ["Fetched"]],
      "several bars": [
        "a 1%\r\nb 1%\r\nc 1%\r\n\x1b[3A\x1b[Ja 5%\r\nb 6%\r\nc 7%\r\n\x1b[3A\x1b[Ja ok\r\nb ok\r\nc ok",
        ["a ok", "b ok", "c ok"],
      ],
      "a corrected command": ["$ gti\b\b\x1b[Kit sttus\b\b\b\x1b[1@a\r\n$ lls\b\b\x1b[1P", ["$ git status", "$ ls"]],
      "a wrapped line": [`${"word ".repeat(20)}end\r\n`, [`${"word ".repeat(20)}end`]],
      "a full row": [`${"x".repeat(40)}\r\ny`, ["x".repeat(40), "y"]],
      "wide characters": [
        "日本語\x1b[8Gok\r\n👩‍💻e\u0301\x1b[5Gok\r\n日本\x1b[2Gx",
        ["日本語 ok", "👩‍💻e\u0301 ok", " x本"],
      ],
      tabs: ["a\tb", ["a       b"]],
      "repeated lines": ["same\r\nsame\r\n", ["same", "same"]],
      scrolling: [numbered(30).join("\r\n"), numbered(30)],
      clear: ["before\r\n\x1b[H\x1b[2J\x1b[3Jafter", ["before", "after"]],
      "a saved cursor": ["a\x1b7\r\nb\x1b8c", ["ac", "b"]],
      "a pager": ["$ less\r\n\x1b[?1049h\x1b[Hpage\x1b[?1049l$ ls", ["$ less", "page", "$ ls"]],
      "half a sequence at the end": ["done\x1b[38;5", ["done"]],
      "a second session": [
        `one\r\n\nScript done on 2026 [COMMAND_EXIT_CODE="1"]\n${banner()}two`,
        ["one", 'Script done on 2026 [COMMAND_EXIT_CODE="1"]', "two"],
      ],
    },
  ));

describe("a TUI", () => {
  const lines = numbered(60);
  const page = (from) => [...lines.slice(from, from + 7), "> prompt"];
  const dialog = ["Allow this?", "rm -r build", "Yes", "No", "", "", "", ""];
  const beside = (rows) => rows.map((text, y) => `${text.padEnd(80)}side ${y}`);

  test("keeps what it has pushed out of the screen, once, and not its spinner", ({ box }) =>
    expectAll(
      box,
      { columns: 100, rows: 8 },
      {
        "painted higher": [
          fullScreen(lines, { rows: 8 }),
          [...lines.slice(0, 54), "My agent", ...lines.slice(54), "Working (60s)"],
        ],
        "a page at a time": [painted([page(0), page(7), page(14)]), [...lines.slice(0, 21), "> prompt"]],
        "scrolled back and forth": [painted([page(0), page(3), page(1), page(4)]), [...lines.slice(0, 11), "> prompt"]],
        "a dialog": [painted([page(0), dialog, page(0)]), [...page(0), ...dialog.slice(0, 4), ...page(0)]],
        "whole frames": [
          [0, 2]
            .map(
              (from) =>
                `\x1b[?2026h${page(from)
                  .map((text, y) => `\x1b[${y + 1}H${text}\x1b[K`)
                  .reverse()
                  .join("")}\x1b[?2026l`,
            )
            .join(""),
          [...lines.slice(0, 9), "> prompt"],
        ],
        "a scroll region": [
          `\x1b[8H> prompt\x1b[1;7r\x1b[7H${lines.map((line) => `\r\n${line}`).join("")}`,
          [...lines, "> prompt"],
        ],
        "cleared and printed again": [
          [20, 21, 22].map((end) => `\x1b[2J\x1b[H${lines.slice(0, end).join("\r\n")}`).join(""),
          lines.slice(0, 22),
        ],
        "an enlarged window": ["\x1b[12;1Hlow\x1b[11;1Hhigh\x1b[999;999H", ["high", "low"]],
      },
    ));

  test("does not take a busy frame or a repaint for a new page", ({ box }) => {
    const logo = (picture) => ["My agent", "Version 2", "~/shop"].map((words) => `${picture} ${words}`);
    const screen = (top, foot) => [...top, ...Array(16 - top.length - foot.length).fill(""), ...foot];
    const typed = screen(logo("▛█"), ["A hint", "> Go", "ready"]);
    const sent = (picture) => screen([...logo(picture), "> Go"], ["Working", ">", "busy"]);
    const talk = numbered(12, "step").flatMap((step) => [step, "ok", "done"]);
    const from = (start) => talk.slice(start, start + 16);
    return expectAll(
      box,
      { columns: 40, rows: 16 },
      {
        "the input box is sent": [painted([typed, sent("▛█")]), sent("▛█").filter(Boolean)],
        "and the logo moves": [painted([typed, sent("█▟")]), sent("█▟").filter(Boolean)],
        "a page above the box": [
          painted([screen(lines.slice(0, 4), ["> Go"]), screen(lines.slice(4, 8), [">"])]),
          [...lines.slice(0, 8), ">"],
        ],
        "a repaint after like lines have left": [
          `${painted([from(0), from(4)])}\x1b[2J${painted([from(4), from(10)])}`,
          talk.slice(0, 26),
        ],
        "a repaint after many have left": [`${lines.join("\r\n")}\x1b[2J${painted([lines.slice(-16)])}`, lines],
        "the same command after clear": ["a\r\nb\r\n$ ls\x1b[H\x1b[2J$ ls", ["a", "b", "$ ls", "$ ls"]],
      },
    );
  });

  test("is followed past a sidebar", async ({ box }) => {
    const capture = banner({ columns: 100, rows: 8 }) + painted([0, 2, 4].map((from) => beside(page(from))));
    const { sidebar } = await shown(box, { sidebar: capture });
    expect(sidebar.map((line) => line.replace(/ +side \d$/, ""))).toEqual([...lines.slice(0, 11), "> prompt"]);
  });
});

test("a log without script's first line, or with bytes that are no text, is still read", async ({ box }) => {
  const captures = { plain: `one\n${"x".repeat(300)}\n`, broken: Buffer.from("a\xffb\0\x07c\n", "latin1"), empty: "" };
  expect(await shown(box, captures)).toEqual({ plain: ["one", "x".repeat(300)], broken: ["a\ufffdbc"], empty: [] });
});
