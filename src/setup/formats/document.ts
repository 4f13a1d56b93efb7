import type { Format } from "../../hosts/common/wiring.ts";
import { type Editor, Unusable } from "./editor.ts";
import { json } from "./json.ts";
import { lineNumber } from "./lines.ts";
import { block, file } from "./prose.ts";
import { toml } from "./toml.ts";
import { isEmpty, isTable, type Path, same, valueAt, withValue } from "./tree.ts";
import { yaml } from "./yaml.ts";

export type Syntax = Format | "block" | "file";

const EDITORS: Record<Syntax, Editor> = { json, toml, yaml, block, file };

/** A file's text and its meaning. Each change is parsed again, and refused unless it changed just what it should. */
export class Document {
  readonly syntax: Syntax;
  text: string;
  #root: unknown;

  constructor(syntax: Syntax, text: string) {
    this.syntax = syntax;
    this.text = text;
    this.#root = EDITORS[syntax].parse(text);
    if (!isTable(this.#root)) throw this.#wrongShape([], "keys and values");
  }

  get(path: Path): unknown {
    return valueAt(this.#root, path);
  }

  /** How much of `path` is there to be built on. Throws if something of another shape is in the way. */
  depthOf(path: Path): number {
    for (const [depth, key] of path.entries()) {
      const container = this.get(path.slice(0, depth));
      if (container === undefined || container === null) return depth - 1;
      const isList = typeof key === "number";
      if (isList ? Array.isArray(container) : isTable(container)) continue;
      throw this.#wrongShape(path.slice(0, depth), isList ? "a list" : "keys and values");
    }
    return path.length - 1;
  }

  set(path: Path, value: unknown): void {
    const depth = this.depthOf(path);
    const target = path.slice(0, depth + 1);
    const nested = withValue(undefined, path.slice(depth + 1), value);
    this.#change(path, value, (editor) =>
      this.get(target) === undefined
        ? editor.add(this.text, path.slice(0, depth), path[depth] ?? "", nested)
        : editor.replace(this.text, target, nested),
    );
  }

  remove(path: Path): void {
    if (this.get(path) !== undefined) this.#change(path, undefined, (editor) => editor.remove(this.text, path));
  }

  #change(path: Path, value: unknown, edit: (editor: Editor) => string): void {
    const editor = EDITORS[this.syntax];
    try {
      const text = edit(editor);
      const root = editor.parse(text);
      if (same(tidy(root, path), tidy(withValue(this.#root, path, value), path))) {
        this.text = text;
        this.#root = root;
        return;
      }
    } catch (error) {
      if (!(error instanceof Unusable)) throw error;
    }
    throw new Unusable(`${nameOf(path)} cannot be changed without changing something else`, {
      line: this.#lineOf(path) ?? this.#lineOf(path.slice(0, 1)),
      remedy: "Write that part plainly, with no repeated key, alias or end marker",
    });
  }

  #wrongShape(path: Path, shape: string): Unusable {
    return new Unusable(`${nameOf(path)} must hold ${shape}`, { line: this.#lineOf(path) });
  }

  #lineOf(path: Path): number | undefined {
    const offset = EDITORS[this.syntax].offsetOf(this.text, path);
    return offset === undefined ? undefined : lineNumber(this.text, offset);
  }
}

/** Drops the empty containers above `path`: a TOML table with no header of its own goes with its last key. */
function tidy(root: unknown, path: Path): unknown {
  const parent = path.slice(0, -1);
  if (parent.length === 0) return root;
  return tidy(isEmpty(valueAt(root, parent)) ? withValue(root, parent, undefined) : root, parent);
}

function nameOf(path: Path): string {
  return path.join(".") || "the file";
}
