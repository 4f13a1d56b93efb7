import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { getNodeValue, type Node } from "jsonc-parser";
import { jsonIn } from "../base/answer.ts";
import { BridgeError, messageOf } from "../base/errors.ts";
import { exactJson, exactNumber } from "../base/exact-json.ts";
import { jsoncTree } from "../base/jsonc.ts";
import { MAX_NESTING } from "../base/nesting.ts";
import { firstFew, lineAt, oneLine, shorten } from "../base/text.ts";

const MAX_SCHEMA_CHARACTERS = 64 * 1024;
const MAX_PROBLEMS = 10;

/** What is wrong with an answer, if anything. */
type Validator = (answer: string) => string | undefined;

/** A schema as it is stored, from a file's text, which may have comments. */
export function normalSchema(source: string): string {
  const root = jsoncTree(source, (problem, offset) => badSchema(`is ${problem}, on line ${lineAt(source, offset)}`));
  if (root) keepDigits(root, source);
  const json = exactJson(root && getNodeValue(root));
  if (json.length > MAX_SCHEMA_CHARACTERS) throw badSchema("is over the limit of 65,536 characters");
  validatorFor(json);
  return json;
}

/** The agent reads the schema, and would repeat a rounded id from an `enum`. */
function keepDigits(node: Node, source: string): void {
  const { type, offset, length, children = [] } = node;
  if (type === "number") Object.assign(node, { value: exactNumber(source.slice(offset, offset + length)) });
  for (const child of children) keepDigits(child, source);
}

export function validatorFor(json: string): Validator {
  const whole: unknown = JSON.parse(json);
  if (typeof whole !== "object" || whole === null || Array.isArray(whole)) throw badSchema("is not an object in { }");
  // With `$async`, the check would return a promise, and so pass everything.
  const { $schema, $async: _, ...schema } = whole as Record<string, unknown>;
  const Draft = /draft-0\d|2019-09/.test(String($schema)) ? Ajv : Ajv2020;
  let validate: ReturnType<Ajv["compile"]>;
  try {
    validate = new Draft({ strict: false, allErrors: true, validateFormats: false, logger: false }).compile(schema);
  } catch (error) {
    throw badSchema(`cannot be used: ${shorten(oneLine(messageOf(error)), 300)}`);
  }
  return (answer) => {
    const found = jsonIn(answer);
    if (!found) return `it is not one JSON value of at most ${MAX_NESTING} levels`;
    if (validate(found.value)) return undefined;
    return firstFew(validate.errors ?? [], MAX_PROBLEMS, ({ instancePath, message, params }) => {
      const detail = params.additionalProperty ?? params.allowedValues;
      return shorten(`${instancePath || "the value"} ${message}${detail ? ` (${JSON.stringify(detail)})` : ""}`, 200);
    });
  };
}

function badSchema(problem: string): BridgeError {
  return new BridgeError(
    "BAD_OPTION",
    `The schema ${problem}.`,
    "Give a JSON Schema of draft 7 or 2020-12, with no outside $ref.",
  );
}
