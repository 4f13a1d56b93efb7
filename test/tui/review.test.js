import { expect, test } from "vitest";
import { fieldsFor, requestFor } from "../../src/tui/offers/offer.ts";
import { Form } from "../../src/tui/parts/form.ts";
import { formPane } from "../../src/tui/parts/form-view.ts";
import { lineWidth } from "../../src/tui/parts/lines.ts";
import { parseFile } from "../../src/tui/review/patch.ts";
import { fileRows, loadGrammars } from "../../src/tui/review/rows.ts";

const FILE = { path: "a.ts", change: "modified", from: null, added: 1, removed: 1, role: null, isTooLarge: false };
const textOf = (line) => line.map(({ text }) => text).join("");

test("a long line is wrapped whole and highlighted, and what has no shape is spelled out", async () => {
  await loadGrammars();
  const code = `const a = "${"购物车".repeat(12)}"; \u001b[2J\u202e\u200b drop();`;
  const patch = parseFile(`diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n@@ -7,2 +9,2 @@\n same\n-old\n+${code}\n`);
  const comment = (code) => ({ by: "rex", body: code, line: { path: "a.ts", number: 8, side: "old", code, round: 1 } });
  const rows = fileRows(FILE, patch, [comment("old"), comment("gone")], 40);
  const lines = rows.map((row) => row.line());
  expect(Math.max(...lines.map(lineWidth))).toBeLessThanOrEqual(40);
  expect(lines.map(textOf).join("\n")).toMatch(/┃ gone\n 9 {3}same\n 8 - old\n┃ rex\n┃ old\n10 \+ const/);
  const added = rows.filter((row) => row.code?.sign === "+").flatMap((row) => row.line().slice(2));
  expect(textOf(added)).toBe(`const a = "${"购物车".repeat(12)}"; \\u001b[2J\\u202e\\u{200b} drop();`);
  expect(added[0]).toEqual({ text: "const", tone: "keyword" });
});

test("a form has all that its command takes, and a refusal names its fields", () => {
  const form = new Form({
    title: "",
    verb: "send",
    fields: fieldsFor("send", [{ name: "subject", label: "Subject" }]),
  });
  expect(form.inputs).toHaveLength(1);
  expect(form.takeRefusal("--max-cost is too high.")).toBe("“Max cost” is too high.");
  expect(form.inputs.map(({ name }) => name)).toEqual(expect.arrayContaining(["fallback", "land", "permissions"]));
  expect(requestFor("send", { ...form.values, maxCost: "2", fallback: "a, b", wake: "no" })).toEqual({
    maxCost: 2,
    fallback: ["a", "b"],
    wake: false,
  });
});

test("what is to be allowed counts as read only once its end has been drawn", () => {
  const form = new Form({ title: "", verb: "allow", fields: [], text: `${"safe\n".repeat(8)}rm -r x` });
  const draw = () => formPane(form, [], 40, 8).lines.map(textOf);
  expect([form.hasUnreadText, draw().includes("rm -r x"), form.hasUnreadText]).toEqual([true, false, true]);
  form.reading.top = form.reading.next;
  expect([draw().includes("rm -r x"), form.hasUnreadText]).toEqual([true, false]);
});
