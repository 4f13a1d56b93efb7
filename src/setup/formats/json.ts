import { getNodeValue, type Node } from "jsonc-parser";
import { jsoncTree } from "../../base/jsonc.ts";
import { addItem, type Brackets, removeItem } from "./brackets.ts";
import { type Editor, Unusable } from "./editor.ts";
import { appendLines, indentAt, lineNumber, type Span, splice, startsLine, withEndingsOf } from "./lines.ts";
import type { Path } from "./tree.ts";

const COMMENT = /\/\/.*|\/\*[\s\S]*?\*\//g;

/** Reads comments and trailing commas, and adds neither to a file without them. */
export const json: Editor = {
  parse(text) {
    const root = treeOf(text);
    return root ? getNodeValue(root) : {};
  },

  add(text, parent, key, value) {
    const node = nodeAt(text, parent);
    if (!node) return json.add(appendLines(text, "{}"), parent, key, value);
    const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
    const isOnOneLine = parent.length > 0 && !text.trim().includes("\n");
    const step = stepOf(text);
    return addItem(
      text,
      bracketsOf(node),
      (indent) => label + render(value, step, indent),
      isOnOneLine ? undefined : step,
    );
  },

  replace(text, path, value) {
    const node = nodeAt(text, path);
    if (!node) return text;
    const { offset } = itemOf(node);
    const indent = startsLine(text, offset) ? indentAt(text, offset) : undefined;
    return splice(text, spanOf(node), withEndingsOf(text, render(value, stepOf(text), indent)));
  },

  remove(text, path) {
    const node = nodeAt(text, path);
    const item = node && itemOf(node);
    if (!item?.parent?.children) return text;
    return removeItem(text, bracketsOf(item.parent), item.parent.children.indexOf(item));
  },

  offsetOf: (text, path) => nodeAt(text, path)?.offset,
};

function treeOf(text: string): Node | undefined {
  const refuse = (problem: string, offset: number) => new Unusable(problem, { line: lineNumber(text, offset) });
  return jsoncTree(text, refuse);
}

/** Of two equal keys the last counts, as it does for the hosts. */
function nodeAt(text: string, path: Path): Node | undefined {
  return path.reduce((node, key) => {
    if (typeof key === "number") return node?.children?.[key];
    return node?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }, treeOf(text));
}

function itemOf(node: Node): Node {
  return node.parent?.type === "property" ? node.parent : node;
}

function spanOf({ offset, length }: Node): Span {
  return { start: offset, end: offset + length };
}

function bracketsOf(node: Node): Brackets {
  return { ...spanOf(node), items: (node.children ?? []).map(spanOf), comment: COMMENT };
}

function stepOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function render(value: unknown, step: string, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, step).replaceAll("\n", `\n${indent}`);
}
