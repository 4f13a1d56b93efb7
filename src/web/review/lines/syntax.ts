import { languageOf, refractor } from "./languages.ts";
import { COLOURS, type Colour, MAX_LINE_CHARACTERS, type Marks } from "./marks.ts";
import type { Line } from "./patch.ts";

type Token = ReturnType<typeof refractor.highlight>["children"][number];

const TOKENS: Record<Colour, string> = {
  "": "interpolation punctuation operator script",
  comment: "comment prolog doctype cdata",
  keyword: "keyword atrule important directive",
  string: "string char regex attr-value url code-snippet",
  number: "number boolean constant symbol property attr-name key variable",
  name: "function function-variable macro decorator annotation title",
  type: "class-name builtin tag selector namespace",
};
const COLOUR_OF = new Map(
  COLOURS.flatMap((colour, index) => TOKENS[colour].split(" ").map((token) => [token, index] as const)),
);

/** Each side of a hunk is read as one text, so that a comment or a string can span lines. */
export function markSyntax(hunk: Line[], path: string, marks: Marks): void {
  const language = languageOf(path);
  if (!language) return;
  const short = hunk.filter(({ text }) => text.length <= MAX_LINE_CHARACTERS);
  for (const otherSide of ["+", "-"]) {
    const lines = short.filter(({ sign }) => sign !== otherSide);
    const colours = coloursOf(lines.map(({ text }) => text).join("\n"), language);
    let at = 0;
    for (const { text, offset } of lines) {
      marks.set(colours.subarray(at, at + text.length), offset);
      at += text.length + 1;
    }
  }
}

function coloursOf(code: string, language: string): Uint8Array {
  const colours = new Uint8Array(code.length);
  let at = 0;
  function paint(token: Token, around: number): void {
    if (token.type === "text") {
      colours.fill(around, at, at + token.value.length);
      at += token.value.length;
    } else if (token.type === "element") {
      const [own = around] = (token.properties.className as string[]).flatMap((name) => COLOUR_OF.get(name) ?? []);
      for (const child of token.children) paint(child, own);
    }
  }
  for (const token of refractor.highlight(code, language).children) paint(token, 0);
  return colours;
}
