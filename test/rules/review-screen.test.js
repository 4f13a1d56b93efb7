// How the dashboard reads a patch, and what it makes of a line.
import { expect, test } from "vitest";
import { Transcript } from "../../src/web/data/transcript.ts";
import { CHANGED, COLOURS } from "../../src/web/review/lines/marks.ts";
import { filesOf } from "../../src/web/review/lines/patch.ts";
import { piecesOf } from "../../src/web/review/lines/pieces.ts";
import { sideBySide } from "../../src/web/review/lines/rows.ts";
import { markSyntax } from "../../src/web/review/lines/syntax.ts";
import { lineOf } from "../../src/web/review/places.ts";

const section = (path, header, body) =>
  `diff --git a/${path} b/${path}\n${header}\n--- a/${path}\n+++ b/${path}\n${body}`;
const only = (body) => filesOf({ files: [{ path: "a" }], patch: section("a", "index 1..2 100644", body) })[0];
const textsOf = ({ hunks }) => hunks.flat().map(({ sign, text }) => sign + text);

test.for([
  ["before", [0, 1, 2]],
  ["after", [0, 2, 1]],
])("a call that is denied %s its result is one row, with the reason", ([, order]) => {
  const events = [
    { type: "tool", id: "1", name: "Bash", input: { command: "make" } },
    { type: "denied", name: "Bash", input: "make" },
    { type: "tool_result", id: "1", isError: true, output: "No" },
  ];
  const transcript = new Transcript();
  for (const index of order) transcript.add(events[index]);
  expect(transcript).toMatchObject({ toolCalls: 1, blocks: [{ tool: { state: "denied", output: "No" } }] });
});

test("each file gets its own lines, beside one that is left out, one that became a link, and code that is a patch", () => {
  const patch = [
    section("link", "deleted file mode 100644\nindex 1..0", "@@ -1 +0,0 @@\n-text\n"),
    section("link", "new file mode 120000\nindex 0..2", "@@ -0,0 +1 @@\n+target\n\\ No newline at end of file\n"),
    section("z", "index 3..4 100644", "@@ -7,2 +7,2 @@ main\n--- a/x\n+++ b/x\rdiff --git a/y b/y\n @@ -1 +1 @@\n"),
  ].join("");
  const [big, link, z] = filesOf({
    files: [{ path: "big", isTooLarge: true }, { path: "link" }, { path: "z" }],
    patch,
  });
  expect(big).toMatchObject({ hunks: [], version: undefined });
  expect(link).toMatchObject({
    modes: { old: "100644", new: "120000" },
    hunks: [[{ text: "text", old: 1 }], [{ text: "target", new: 1, isUnended: true }]],
  });
  expect(textsOf(z)).toEqual(["--- a/x", "+++ b/x\rdiff --git a/y b/y", " @@ -1 +1 @@"]);
  expect(z).toMatchObject({ headings: ["@@ -7,2 +7,2 @@ main"], version: "4 100644" });
});

test("a carriage return is shown only where lines end in different ways", () => {
  expect(textsOf(only("@@ -1 +1 @@\n-a\r\n+b\r\n"))).toEqual(["-a", "+b"]);
  expect(textsOf(only("@@ -1 +1 @@\n-a\r\n+a\n"))).toEqual(["-a\r", "+a"]);
});

test("side by side, added lines stand beside the removed ones that they follow", () => {
  const [hunk] = only("@@ -1,4 +1,4 @@\n-a\n-b\n+c\n d\n-e\n+f\n+g\n").hunks;
  const rows = sideBySide(hunk).map((row) => row.map((line) => line?.text ?? "_").join(""));
  expect(rows).toEqual(["ac", "b_", "dd", "ef", "_g"]);
});

test("an earlier comment follows its code, and stands under no other", () => {
  const file = only("@@ -0,0 +1,4 @@\n+new\n+  moved();\n+twice\n+twice\n");
  const at = (number, code) => lineOf({ line: { number, code } }, file)?.new;
  expect([at(1, "moved();"), at(4, "twice"), at(1, "twice"), at(1, "gone")]).toEqual([2, 4, undefined, undefined]);
});

test("what shows as nothing is spelled out, and an emoji stays whole whatever its marks", () => {
  const shown = (text, marks) => piecesOf(text, marks).map((piece) => piece.text);
  expect(shown("a\u202e\tb\u{e0041}\u3164")).toEqual(["a", "\\u{202e}", "\tb", "\\u{e0041}", "\\u{3164}"]);
  expect(shown("\u26a0\ufe0f\ufe0f")).toEqual(["\u26a0\ufe0f", "\\u{fe0f}"]);
  expect(shown("\u{1f600}x", Uint8Array.of(0, CHANGED, CHANGED))).toEqual(["\u{1f600}", "x"]);
});

test("a comment that opens on one side does not colour the other", () => {
  const [hunk] = only("@@ -1,2 +1,2 @@\n-/*\n-*/\n+if\n+do\n").hunks;
  const marks = new Uint8Array(8);
  markSyntax(hunk, "src/a.mjs", marks);
  expect(hunk.map(({ offset }) => COLOURS[marks[offset]])).toEqual(["comment", "comment", "keyword", "keyword"]);
});
