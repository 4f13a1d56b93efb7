// JSON that people write by hand, with comments and trailing commas.
import { getNodeValue, type Node, type ParseOptions, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import { MAX_NESTING, TOO_DEEP } from "./nesting.ts";
import { quoted } from "./text.ts";

/** Makes the error for a place in the text. `problem` reads well after "line 3: " or after "is". */
type RefuseAt = (problem: string, offset: number) => Error;

const LENIENT: ParseOptions = { allowTrailingComma: true, allowEmptyContent: true };

/** Undefined for a text with no value in it. Only with `mayQuote` does an error repeat any of the text, which may hold keys. */
export function jsoncTree(text: string, refuse: RefuseAt, { mayQuote = false, options = LENIENT } = {}) {
  // The parser recurses, so the depth is checked in a pass of its own, which most texts are too small to need.
  if (text.split(/[[{]/, MAX_NESTING + 2).length > MAX_NESTING + 1) checkNesting(text, refuse);
  const errors: Parameters<typeof parseTree>[1] = [];
  const root: Node | undefined = parseTree(text, errors, options);
  if (!errors[0]) return root;
  const { error, offset } = errors[0];
  const problem = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&");
  const place = offset < text.length ? quoted(text.slice(offset, offset + 24)) : "its end";
  throw refuse(`not valid JSON (${problem.toLowerCase()}${mayQuote ? `, at ${place}` : ""})`, offset);
}

export function jsoncValue(text: string, refuse: RefuseAt): unknown {
  const root = jsoncTree(text, refuse);
  // The parser's objects have no prototype, which validators take for another type.
  return root && structuredClone(getNodeValue(root));
}

/** What can be made out of a file whose faults another reader reports. Undefined if it is too deep to be read. */
export function roughValue(text: string): unknown {
  try {
    checkNesting(text, (problem) => new Error(problem));
  } catch {
    return undefined;
  }
  return parse(text);
}

function checkNesting(text: string, refuse: RefuseAt): void {
  let depth = 0;
  const enter = (offset: number) => {
    if (++depth > MAX_NESTING) throw refuse(TOO_DEEP, offset);
  };
  const leave = () => void depth--;
  visit(text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}
