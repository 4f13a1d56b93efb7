import { parseArgs } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitLine } from "../../src/args/tokens.ts";

const options = { as: { type: "string" }, lines: { type: "string", short: "n" }, all: { type: "boolean", short: "a" } };
const WORDS = "send 1 - -- --as --as= --as=a=b --all --all=1 --other --=x --constructor -n -n5 -a -an -an5 -ax -5";

const plain = ({ kind, name, rawName, value, inlineValue }) => [kind, name, rawName, value, Boolean(inlineValue)];

test("a line is split as Node's own parser splits it", () => {
  const lines = fc.array(fc.constantFrom("", "two words", ...WORDS.split(" ")), { maxLength: 6 });
  fc.assert(
    fc.property(lines, (args) => {
      const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
      expect(splitLine(args, options).map(plain)).toEqual(tokens.map(plain));
    }),
    { numRuns: 2000 },
  );
});
