import { extname } from "node:path";
import { decode, ToonDecodeError } from "@toon-format/toon";
import { findNodeAtLocation, getNodeValue } from "jsonc-parser";
import { isNumber } from "lossless-json";
import { type Document, isMap, isNode, isPair, isScalar, parseDocument, type Scalar, visit } from "yaml";
import { BridgeError, messageOf } from "../base/errors.ts";
import { exactJson, exactNumber } from "../base/exact-json.ts";
import { didYouMean } from "../base/input.ts";
import { jsoncTree } from "../base/jsonc.ts";
import { isTooDeep, TOO_DEEP } from "../base/nesting.ts";
import { lineAt, oneLine, quoted, shorten } from "../base/text.ts";
import { textAt } from "../hosts/common/host.ts";
import { readTextFile } from "../settings/text-file.ts";
import { withExactSchemas } from "./long-numbers.ts";
import { SPEC, SPEC_KEYS, type Spec, STEP_KEYS } from "./spec.ts";

export const EXTENSIONS = [".yaml", ".yml", ".json", ".toon"];
/** A few lines of aliases could otherwise stand for gigabytes. */
const MAX_ALIASES = 200;

export type Path = PropertyKey[];

/** A workflow's file, checked as far as can be without its inputs. */
export interface Source {
  path: string;
  text: string;
  spec: Spec;
  /** The error for what is wrong at a place in it. */
  fault(at: Path, problem: string, next?: string): BridgeError;
}

interface Parsed {
  value: unknown;
  /** Undefined if there is no such place. */
  lineOf(at: Path): number | undefined;
}

export function readSource(path: string): Source {
  return parseSource(path, readWorkflowText(path));
}

/** As it is on disk, but for a byte order mark. */
export function readWorkflowText(path: string): string {
  const refuse = (problem: string, next: string) => new BridgeError("BAD_INPUT", `${path} ${problem}.`, next);
  if (!EXTENSIONS.includes(extname(path).toLowerCase()))
    throw refuse("is of no known format", `End its name with ${EXTENSIONS.join(", ")}.`);
  const text = readTextFile(path, "the command", refuse);
  if (text === undefined)
    throw new BridgeError("NOT_FOUND", `${path} does not exist.`, "Run `agentbridge workflow list`.");
  return text;
}

/** An error that it throws has the `line`. */
export function parseSource(path: string, written: string): Source {
  const extension = extname(path).toLowerCase();
  const text = written.replace(/\r\n?/g, "\n");
  const onLine = (line: number, problem: string, next = "Correct the file, then repeat the command.") =>
    Object.assign(new BridgeError("BAD_INPUT", `${path}, line ${line}: ${problem}`, next), { line });
  const parse = extension === ".json" ? fromJson : extension === ".toon" ? fromToon : fromYaml;
  const { value, lineOf } = parse(text, onLine);
  if (isTooDeep(value)) throw onLine(1, `it is ${TOO_DEEP}.`);
  const fault = (at: Path, problem: string, next?: string): BridgeError => {
    const line = lineOf(at);
    return line === undefined && at.length > 0
      ? fault(at.slice(0, -1), problem, next)
      : onLine(line ?? 1, problem, next);
  };

  const { data: spec, error } = SPEC.safeParse(value, { error: plainly });
  if (spec) return { path, text, spec, fault };
  // A misspelt key also makes the right one go missing.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const at = issue?.path ?? [];
  if (issue?.code !== "unrecognized_keys") {
    throw fault(at, `${at.map(String).join(".") || "the file"}: ${shorten(oneLine(issue?.message ?? ""), 300)}.`);
  }
  const [key = ""] = issue.keys;
  throw fault(
    [...at, key],
    `${quoted(key, 80)} is not a key here.${didYouMean(key, at[0] === "steps" ? STEP_KEYS : SPEC_KEYS)}`,
  );
}

function plainly({ input, code }: { input?: unknown; code?: string }): string | undefined {
  if (input === undefined || input === null) return "it is missing, or has no value";
  return code === "invalid_union" ? "it is of the wrong type" : undefined;
}

type OnLine = (line: number, problem: string, next?: string) => BridgeError;

function fromYaml(text: string, onLine: OnLine): Parsed {
  const document = parseDocument(text, { prettyErrors: false, merge: true, logLevel: "silent", intAsBigInt: true });
  const [error] = document.errors;
  if (error?.code === "RESOURCE_EXHAUSTION") throw onLine(lineAt(text, error.pos[0]), `it is ${TOO_DEEP}.`);
  if (error) throw onLine(lineAt(text, error.pos[0]), `not valid YAML (${shorten(oneLine(error.message), 200)}).`);
  keepSpelling(document);
  const lineOf = (at: Path) => {
    const holder = document.getIn(at.slice(0, -1), true);
    const key = isMap(holder) && holder.items.find((pair) => isScalar(pair.key) && pair.key.value === at.at(-1))?.key;
    const node = key || document.getIn(at, true);
    return isNode(node) && node.range ? lineAt(text, node.range[0]) : undefined;
  };
  // Unquoted, `{{task}}` is a mapping inside a mapping.
  const bare = /(?<=^[^#"'\n]*?[:[,-] *)\{\{/m.exec(text)?.index;
  try {
    const value = document.toJS({ maxAliasCount: MAX_ALIASES });
    if (bare === undefined || !/"\{ [^"]* \}":null/.test(exactJson(value))) return { value, lineOf };
  } catch (thrown) {
    throw onLine(
      lineAt(text, Math.max(0, text.search(/\*\w/))),
      `its aliases cannot be used (${oneLine(messageOf(thrown).slice(0, 100))}).`,
    );
  }
  throw onLine(lineAt(text, bare), "a text that starts with {{ needs quotes around it.");
}

/** Arguments, items and defaults are text, where YAML would make 1.1 of `1.10` and 7 of `007`. A schema keeps its digits. */
function keepSpelling(document: Document): void {
  visit(document, {
    Scalar(place, node, ancestors) {
      const keys = ancestors
        .filter(isPair)
        .map(({ key }) => String(key))
        .join(" ");
      const isText = /^(steps (run|each)|inputs \S+ default)$/.test(keys);
      if (isText && place !== "key" && node.source) node.value = node.source;
      else node.value = numberOf(node, /^steps (<< )?schema /.test(keys));
    },
  });
}

/** Any other value stays as it is. */
function numberOf({ value, source = "" }: Scalar, isExact: boolean): unknown {
  if (typeof value === "bigint") return isExact ? exactNumber(String(value)) : Number(value);
  return isExact && typeof value === "number" && isNumber(source) ? exactNumber(source) : value;
}

function fromJson(text: string, onLine: OnLine): Parsed {
  const root = jsoncTree(text, (problem, offset) => onLine(lineAt(text, offset), `${problem}.`));
  if (!root) throw onLine(1, "not valid JSON.");
  const lineOf = (at: Path) => {
    const node = findNodeAtLocation(root, at as (string | number)[]);
    return node && lineAt(text, node.offset);
  };
  const digitsAt = (at: Path) => {
    const node = findNodeAtLocation(root, at as (string | number)[]);
    return node && text.slice(node.offset, node.offset + node.length);
  };
  return { value: withExactSchemas(structuredClone(getNodeValue(root)), digitsAt), lineOf };
}

function fromToon(text: string, onLine: OnLine): Parsed {
  const lines = text.split("\n");
  const lineOf = (at: Path) => {
    // Its decoder gives no places, so this goes down by indentation.
    let found = -1;
    for (const part of at) {
      const depth = found < 0 ? -1 : (lines[found] ?? "").search(/\S/);
      const end = lines.findIndex((line, index) => index > found && /\S/.test(line) && line.search(/\S/) <= depth);
      const inner = lines.map((line, index) => ({ line, index })).slice(found + 1, end < 0 ? undefined : end);
      const children = inner.filter(({ line }) => line.search(/\S/) === inner[0]?.line.search(/\S/));
      const isKey = ({ line }: { line: string }) => line.trimStart().split(/[:[]/)[0] === String(part);
      const child = typeof part === "number" ? children[part] : children.find(isKey);
      if (!child) return undefined;
      found = child.index;
    }
    return Math.max(found, 0) + 1;
  };
  try {
    return { value: withExactSchemas(decode(text), toonDigits(text)), lineOf };
  } catch (error) {
    const line = error instanceof ToonDecodeError ? error.line : undefined;
    throw onLine(line ?? 1, `not valid TOON (${shorten(oneLine(messageOf(error)), 200)}).`);
  }
}

/** Its decoder rounds numbers, so the file is read once more, with a letter that makes a text of each long one. */
function toonDigits(text: string): (at: Path) => string | undefined {
  const marked = text.replace(/\d[\d.]{15,}/g, "$&x");
  const spelled = marked === text ? undefined : decode(marked, { strict: false });
  return (at) => textAt(spelled, ...at.map(String))?.replace("x", "");
}
