// Runs secretlint's recommended rules, which are the kept list of vendors' keys. Its own runner is asynchronous, and
// obeys comments that switch rules off, which a program's output must not be able to do.

type Range = [start: number, end: number];

interface Rule {
  meta: { type: string };
  create(context: object, options: object): { file?(source: { content: string }): void };
}

let scan: ((content: string) => Range[]) | undefined;

/** Where the keys in a text are, in order. They may overlap. */
export function vendorKeysIn(text: string): Range[] {
  scan ??= scanner();
  return scan(text);
}

function scanner(): (content: string) => Range[] {
  // This is loaded only now, since most output has no word that could be a key.
  const { rules }: { rules: Rule[] } = require("@secretlint/secretlint-rule-preset-recommend");
  let found: Range[] = [];
  const context = { createTranslator: () => () => "", report: ({ range }: { range: Range }) => found.push(range) };
  const scanners = rules.filter(({ meta }) => meta.type === "scanner").map((rule) => rule.create(context, {}));
  return (content) => {
    found = [];
    for (const rule of scanners) rule.file?.({ content });
    return found.sort(([a], [b]) => a - b);
  };
}
