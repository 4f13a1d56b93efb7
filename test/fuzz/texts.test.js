import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonIn } from "../../src/base/answer.ts";
import { globsOverlap, parseGlob } from "../../src/base/globs.ts";
import { lookUp } from "../../src/constitution/look-up.ts";
import { outlineOf } from "../../src/constitution/outline.ts";
import { fill, placeholdersIn } from "../../src/workflows/template.ts";
import { forAll, soup } from "./support.js";

const braces = soup(["{{", "}}", "{", "}", "\\", " ", "\n", "task", "inputs.a", "$&", "$1"]);

test("a template is filled at the placeholders that it lists, and what a value holds stays text", () =>
  forAll(500, [braces, braces], (template, value) => {
    const asked = [];
    const marked = fill(template, (name) => asked.push(name) && "<the value>");
    expect(asked).toEqual(placeholdersIn(template));
    expect(fill(template, () => value)).toBe(marked.split("<the value>").join(value));
  }));

const NUMBERS = ["1", "1.", "1.1", "2.10 ", "§7", "Article IV", "第十二条", "A.", "１", "Rule", "word", " "];
const MARKUP = ["\n", "\n\n", "\n# ", "\n## ", "\n1. ", "\n   2) ", "\n- ", "\n> ", "\n---\n", "\n```\n"];
const markdown = soup([...NUMBERS, ...MARKUP, "**", "`", "<!--", "-->", "a: b", "\n**1.2 Bold**"], 40)
  // Whoever reads the file has done the same.
  .map((text) => text.replace(/\r\n?/g, "\n"));

test("the sections of any text lie inside it, in order, and either nest or are apart", () =>
  forAll(300, [markdown], (text) => {
    const sections = outlineOf(text);
    const lines = text.split("\n").length;
    expect(sections.filter(({ start, end }) => !(start >= 0 && start <= end && end <= lines))).toEqual([]);
    for (const [index, outer] of sections.entries()) {
      const crosses = ({ start, end }) => start < outer.start || (start < outer.end && end > outer.end);
      expect(sections.slice(index + 1).filter(crosses)).toEqual([]);
    }
  }));

test("any query finds only passages that stand in the text", () =>
  forAll(200, [markdown, soup(NUMBERS, 2)], (text, query) => {
    const passages = lookUp(text, query).found?.passages ?? [];
    expect(passages.filter((passage) => !text.includes(passage.text))).toEqual([]);
  }));

test("two globs that were made from one path overlap", () => {
  const name = fc.array(fc.constantFrom(..."ab.[語😀"), { minLength: 1, maxLength: 4 });
  const blur = fc.infiniteStream(fc.noBias(fc.nat(7)));
  const globOf = (path, dice) => {
    const letter = (own) => ["?", "*", `*${own}`][dice.next().value] ?? own;
    const part = (letters) => ["**", `**/${letters.join("")}`][dice.next().value] ?? letters.map(letter).join("");
    return parseGlob(path.map(part).join("/"));
  };
  return forAll(500, [fc.array(name, { minLength: 1, maxLength: 5 }), blur], (path, dice) => {
    const [a, b] = [globOf(path, dice), globOf(path, dice)];
    expect([globsOverlap(a, b), globsOverlap(b, a)], `${a.text} and ${b.text}`).toEqual([true, true]);
  });
});

test("the JSON in an answer is found behind thoughts, in a fence or between sentences", () => {
  const value = fc.oneof(fc.array(fc.jsonValue()), fc.dictionary(fc.string(), fc.jsonValue()));
  const prose = soup(["Here it is", ":", ".", " ", "\n"], 6).map((text) => text.replace(/[[\]{}"`<]/g, ""));
  const thoughts = fc.option(soup(["{", "[1]", "\n```\n", "hmm"], 6));
  return forAll(
    300,
    [value, prose, prose, thoughts, fc.boolean(), fc.nat(2)],
    (json, before, after, thought, isFenced, indent) => {
      const source = JSON.stringify(json, null, indent);
      const answer = before + (isFenced ? `\n\`\`\`json\n${source}\n\`\`\`\n` : source) + after;
      expect(jsonIn(thought === null ? answer : `<think>${thought}</think>${answer}`)?.source).toBe(source);
    },
  );
});

test("what is taken for the JSON in any answer stands in it, and means that value", () =>
  forAll(
    500,
    [soup(["{", "}", "[", "]", '"a"', ":", "1", ",", "\n", "\n```\n", "<think>", "</think>"], 10)],
    (answer) => {
      const found = jsonIn(answer);
      if (!found) return expect(() => JSON.parse(answer)).toThrow();
      expect(answer).toContain(found.source);
      expect(JSON.parse(found.source)).toEqual(found.value);
    },
  ));
