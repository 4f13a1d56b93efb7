import { expect, test } from "vitest";
import { jsonIn } from "../../src/base/answer.ts";

test.for([
  ['{"a":2}', { a: 2 }],
  ["null", null],
  ['It is {"a":2}, I think.', { a: 2 }],
  ['Not {"a":1} but:\r\n```json\r\n{"a":2}\r\n```\r\nDone [1].', { a: 2 }],
  ['<think>maybe {"a":1}? no</think>{"a":2}', { a: 2 }],
  ['See [the docs].\n{\n  "a": [2]\n}', { a: [2] }],
  ['{"a":"<think>x</think>"}', { a: "<think>x</think>" }],
  ['Either {"a":1} or {"a":2}', undefined],
  ["Two", undefined],
])("the JSON in %j", ([answer, value]) => {
  expect(jsonIn(answer)?.value).toEqual(value);
});
