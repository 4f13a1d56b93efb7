import { isCollection, isMap, isNode, isPair, isScalar, type Node, parseDocument, stringify } from "yaml";
import { addItem, type Brackets, removeItem } from "./brackets.ts";
import { type Editor, Unusable } from "./editor.ts";
import {
  addLinesAfter,
  appendLines,
  lineNumber,
  lineStart,
  removeLines,
  type Span,
  splice,
  startsLine,
  withEndingsOf,
} from "./lines.ts";
import { isContainer, isEmpty, type Path } from "./tree.ts";

/** Splices text, since printing a parsed document again would restyle the user's lines. */
export const yaml: Editor = {
  parse: (text) => documentOf(text).toJS() ?? {},

  add(text, parent, key, value) {
    const node = nodeAt(text, parent);
    const item = typeof key === "number" ? [value] : { [key]: value };
    if (!isCollection(node)) return appendLines(text, block(item, 0).trimStart());
    if (node.flow) return addItem(text, bracketsOf(text, node), () => JSON.stringify(item).slice(1, -1));
    const { start, end } = spanOf(text, node);
    return addLinesAfter(text, end, block(item, columnOf(text, start)));
  },

  replace(text, path, value) {
    const slot = slotAt(text, path);
    const node = nodeAt(text, path);
    if (!slot || !node) return text;
    const { start, end } = slot.item;
    if (slot.isFlow) return splice(text, spanOf(text, node), JSON.stringify(value));
    const from = slot.keyEnd === undefined ? start + 1 : text.indexOf(":", slot.keyEnd) + 1;
    if (!isContainer(value) || isEmpty(value)) {
      return splice(text, { start: from, end }, value === null ? "" : ` ${JSON.stringify(value)}`);
    }
    const lines = block(value, columnOf(text, start) + 2);
    if (slot.keyEnd === undefined)
      return splice(text, { start: from, end }, withEndingsOf(text, ` ${lines.trimStart()}`));
    return addLinesAfter(splice(text, { start: from, end }), from, lines);
  },

  remove(text, path) {
    const slot = slotAt(text, path);
    if (!slot) return text;
    const { parent, index, item } = slot;
    if (slot.isFlow) return removeItem(text, parent, index);
    // With nothing left in it, a block would turn into null.
    if (parent.items.length === 1 && path.length > 1) {
      const empty = slot.keyEnd === undefined ? [] : {};
      if (!startsLine(text, item.start)) return yaml.replace(text, path.slice(0, -1), empty);
      return yaml.replace(removeLines(text, item), path.slice(0, -1), empty);
    }
    if (startsLine(text, item.start)) return removeLines(text, item);
    return splice(text, { start: item.start, end: parent.items[index + 1]?.start ?? item.end });
  },

  offsetOf: (text, path) => nodeAt(text, path)?.range?.[0],
};

function documentOf(text: string) {
  const document = parseDocument(text, { prettyErrors: false, logLevel: "error" });
  const [error] = document.errors;
  if (!error) return document;
  const problem = error.code.toLowerCase().replaceAll("_", " ");
  throw new Unusable(`not valid YAML (${problem})`, { line: lineNumber(text, error.pos[0]) });
}

function nodeAt(text: string, path: Path): Node | undefined {
  const node = documentOf(text).getIn(path, true);
  return isNode(node) ? node : undefined;
}

/** Where `path` lies within its parent. */
function slotAt(text: string, path: Path) {
  const node = nodeAt(text, path.slice(0, -1));
  if (!isCollection(node)) return undefined;
  const key = path.at(-1);
  const index = isMap(node)
    ? node.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key)
    : Number(key);
  const parent = bracketsOf(text, node);
  const item = parent.items[index];
  const keyEnd = isMap(node) ? spanOf(text, node.items[index]?.key).end : undefined;
  return item && { parent, index, item, keyEnd, isFlow: node.flow };
}

function bracketsOf(text: string, node: Node & { items: unknown[]; flow?: boolean }): Brackets {
  const items = node.items.map((item) => {
    const span = spanOf(text, item);
    return node.flow || isPair(item) ? span : { ...span, start: text.lastIndexOf("-", span.start - 1) };
  });
  return { ...spanOf(text, node), items, comment: /#.*/g };
}

/** Without the comments and line endings that the parser counts to a node's end. */
function spanOf(text: string, node: unknown): Span {
  if (isPair(node)) return { start: spanOf(text, node.key).start, end: spanOf(text, node.value ?? node.key).end };
  const [start = 0, end = 0] = (isNode(node) && node.range) || [];
  if (isCollection(node) && !node.flow) return { start, end: spanOf(text, node.items.at(-1)).end };
  return { start, end: text.slice(0, end).trimEnd().length };
}

function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

/** Hermes reads YAML 1.1, in which more words need quotes. */
function block(value: unknown, column: number): string {
  const lines = stringify(value, { version: "1.1", lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
  return lines.replace(/^/gm, " ".repeat(column));
}
