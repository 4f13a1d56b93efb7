import { parse, TomlError } from "smol-toml";
import { addItem, type Brackets, removeItem } from "./brackets.ts";
import { type Editor, Unusable } from "./editor.ts";
import {
  addLinesAfter,
  appendParagraph,
  indentAt,
  removeLines,
  removeParagraph,
  splice,
  withEndingsOf,
} from "./lines.ts";
import { outlineOf, type Part, type Value } from "./toml-outline.ts";
import { isTable, type Path, same, startsWith } from "./tree.ts";

/** Writes TOML 1.0, and adds to a table in the form that the user gave it: a header, dotted keys, or inline. */
export const toml: Editor = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: "asNeeded" });
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of its message quotes the file, which may hold secrets.
      const problem = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
      throw new Unusable(`not valid TOML (${problem})`, { line: error.line });
    }
  },

  add(text, parent, key, value) {
    const path = [...parent, key];
    const parts = outlineOf(text);
    const inline = inlineAround(parts, path);
    if (inline) {
      const item = typeof key === "number" ? render(value) : pair(path.slice(inline.path.length), value);
      return addItem(text, bracketsOf(inline.value), () => item);
    }
    const isSibling = (part: Part) => part.depth <= parent.length && startsWith(part.path, parent);
    const sibling = parts.findLast(isSibling);
    const isDotted = sibling && sibling.depth < parent.length;
    if (!isDotted && (isTable(value) || isTableList(value))) return appendParagraph(text, tables(path, value));
    if (sibling) {
      return addLinesAfter(text, sibling.end, indentAt(text, sibling.start) + pair(path.slice(sibling.depth), value));
    }
    if (parent.length === 0) return withEndingsOf(text, `${pair(path, value)}\n`) + text;
    return appendParagraph(text, `[${dotted(parent)}]\n${pair([key], value)}`);
  },

  replace(text, path, value) {
    const old = partAt(outlineOf(text), path)?.value;
    if (old) return splice(text, old, render(value));
    return toml.add(toml.remove(text, path), path.slice(0, -1), path.at(-1) ?? "", value);
  },

  remove(text, path) {
    const parts = outlineOf(text);
    const inline = inlineAround(parts, path);
    if (!inline) {
      return parts
        .filter((part) => startsWith(part.path, path))
        .reduceRight((rest, part) => (part.value ? removeLines : removeParagraph)(rest, part), text);
    }
    const index = inline.value.items?.findIndex((item) => startsWith(item.path, path)) ?? -1;
    if (index === -1) return text;
    const rest = removeItem(text, bracketsOf(inline.value), index);
    // Dotted keys spread one table over several items.
    return typeof path.at(-1) === "number" ? rest : toml.remove(rest, path);
  },

  offsetOf: (text, path) => flatten(outlineOf(text)).find((part) => startsWith(part.path, path))?.start,
};

function flatten(parts: Part[]): Part[] {
  return parts.flatMap((part) => [part, ...flatten(part.value?.items ?? [])]);
}

function partAt(parts: Part[], path: Path): Part | undefined {
  return flatten(parts).find((part) => same(part.path, path));
}

/** The innermost array or inline table that `path` leads into. */
function inlineAround(parts: Part[], path: Path): { path: Path; value: Value } | undefined {
  const part = flatten(parts).findLast(
    (part) => part.value?.items && part.path.length < path.length && startsWith(path, part.path),
  );
  return part?.value && { path: part.path, value: part.value };
}

function bracketsOf({ start, end, items = [] }: Value): Brackets {
  return { start, end, items, comment: /#.*/g };
}

function isTableList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0 && value.every(isTable);
}

function tables(path: Path, value: unknown): string {
  if (isTableList(value)) return value.map((item, index) => tables([...path, index], item)).join("\n\n");
  const isListItem = typeof path.at(-1) === "number";
  const entries = Object.entries(value as object);
  const [only] = entries;
  if (!isListItem && entries.length === 1 && only && (isTable(only[1]) || isTableList(only[1]))) {
    return tables([...path, only[0]], only[1]);
  }
  const header = isListItem ? `[[${dotted(path)}]]` : `[${dotted(path)}]`;
  return [header, ...entries.map(([key, inner]) => pair([key], inner))].join("\n");
}

function pair(path: Path, value: unknown): string {
  return `${dotted(path)} = ${render(value)}`;
}

function dotted(path: Path): string {
  const keys = path.filter((key) => typeof key === "string");
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : render(key))).join(".");
}

function render(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(render).join(", ")}]`;
  if (!isTable(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => pair([key], inner));
  return pairs.length > 0 ? `{ ${pairs.join(", ")} }` : "{}";
}
