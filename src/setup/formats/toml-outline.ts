import { parse } from "smol-toml";
import type { Span } from "./lines.ts";
import { isTable, type Path } from "./tree.ts";

/** A `[header]`, a `key = value`, or an item inside a value. */
export interface Part extends Span {
  /** From the top of the file. */
  path: Path;
  /** How much of the path the enclosing header or inline table gives. */
  depth: number;
  /** Absent for a header. */
  value?: Value;
}

export interface Value extends Span {
  /** For an array or an inline table. */
  items?: Part[];
}

const TOKEN =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|[[\]{},=]|[^\s[\]{},=#"']+/g;

/** Where each part of a valid TOML file lies, which smol-toml does not tell. */
export function outlineOf(text: string): Part[] {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith("#"));
  let next = 0;
  const peek = () => tokens[next]?.[0];
  const start = () => tokens[next]?.index ?? text.length;
  const end = () => (tokens[next - 1]?.index ?? 0) + (tokens[next - 1]?.[0].length ?? 0);

  const readKey = (closer: string): string[] => {
    const from = start();
    while (next < tokens.length && peek() !== closer) next++;
    return keysOf(text.slice(from, end()));
  };

  const readValue = (path: Path): Value => {
    const from = start();
    const opener = tokens[next++]?.[0];
    if (opener !== "[" && opener !== "{") {
      // A space may stand between a date and its time.
      if (/^\d{4}-\d\d-\d\d \d/.test(text.slice(from, from + 12))) next++;
      return { start: from, end: end() };
    }
    const items: Part[] = [];
    while (next < tokens.length && peek() !== "]" && peek() !== "}") {
      items.push(opener === "{" ? readPair(path) : readItem([...path, items.length]));
      if (peek() === ",") next++;
    }
    next++;
    return { start: from, end: end(), items };
  };

  const readItem = (path: Path): Part => {
    const value = readValue(path);
    return { start: value.start, end: value.end, path, depth: path.length - 1, value };
  };

  const readPair = (table: Path): Part => {
    const from = start();
    const path = [...table, ...readKey("=")];
    next++;
    return { ...readItem(path), start: from, depth: table.length };
  };

  /** The last position in each array of tables so far. */
  const positions = new Map<string, number>();
  const readHeader = (): Part => {
    const from = start();
    const brackets = text.startsWith("[[", from) ? 2 : 1;
    next += brackets;
    const path: Path = [];
    const keys = readKey("]");
    next += brackets;
    for (const [index, key] of keys.entries()) {
      path.push(key);
      const name = JSON.stringify(path);
      if (brackets === 2 && index === keys.length - 1) positions.set(name, (positions.get(name) ?? -1) + 1);
      const position = positions.get(name);
      if (position !== undefined) path.push(position);
    }
    return { start: from, end: end(), path, depth: path.length };
  };

  const parts: Part[] = [];
  for (let table: Path = []; next < tokens.length; ) {
    const part = peek() === "[" ? readHeader() : readPair(table);
    if (!part.value) table = part.path;
    parts.push(part);
  }
  return parts;
}

function keysOf(dotted: string): string[] {
  const descend = (value: unknown): string[] =>
    isTable(value) ? Object.entries(value).flatMap(([key, inner]) => [key, ...descend(inner)]) : [];
  return descend(parse(`${dotted} = 0`));
}
