// The colours of code. The grammars are a bundle of their own, which only a review opens.
import { refractor } from "refractor";
import type { Line, Span } from "../parts/lines.ts";

type Node = ReturnType<typeof refractor.highlight>["children"][number];

/** The grammars are regular expressions, which a long line can keep busy for seconds. */
const MAX_LINE_CHARACTERS = 500;

/** The endings that are not the name of their grammar. */
const GRAMMARS = new Map(
  Object.entries({
    javascript: "mjs cjs jsx",
    typescript: "mts cts tsx",
    c: "h",
    cpp: "cc cxx hpp",
    rust: "rs",
    perl: "pl",
    bash: "zsh",
    json: "jsonc",
    ini: "toml cfg",
    markup: "vue svelte htm",
  }).flatMap(([grammar, endings]) => endings.split(" ").map((ending) => [ending, grammar] as const)),
);

const TONES = new Map(
  Object.entries({
    keyword: "keyword tag important atrule",
    attention: "string char regex attr-value",
    busy: "number boolean constant builtin property attr-name",
    accent: "function class-name selector title",
    quiet: "comment prolog",
  }).flatMap(([tone, kinds]) => kinds.split(" ").map((kind) => [kind, tone as Span["tone"]] as const)),
);

/** The spans of each line. The lines are read as one text, so that a comment can run over several. */
export function highlight(lines: string[], path: string): Line[] {
  const ending = path.replace(/^.*[./]/s, "").toLowerCase();
  const grammar = GRAMMARS.get(ending) ?? ending;
  if (!refractor.listLanguages().includes(grammar)) return lines.map((text) => [{ text }]);
  const isLong = (text: string) => text.length > MAX_LINE_CHARACTERS;
  const painted: Line[] = [[]];
  const walk = (node: Node, outer: Span["tone"]): void => {
    if (node.type === "element") {
      const kinds = [node.properties.className].flat().map(String);
      const tone = kinds.map((kind) => TONES.get(kind)).find(Boolean) ?? outer;
      for (const child of node.children) walk(child, tone);
    } else if (node.type === "text") {
      for (const [index, text] of node.value.split("\n").entries()) {
        if (index > 0) painted.push([]);
        painted.at(-1)?.push({ text, tone: outer });
      }
    }
  };
  const code = lines.map((text) => (isLong(text) ? "" : text)).join("\n");
  for (const node of refractor.highlight(code, grammar).children) walk(node, undefined);
  return lines.map((text, index) => (isLong(text) ? [{ text }] : (painted[index] ?? [{ text }])));
}
