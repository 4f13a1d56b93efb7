// A result's type is a JSON Schema, as plain data. TypeScript, OpenAPI and the library's types all follow from it.

export interface Schema<Value = unknown> {
  type?: "string" | "number" | "integer" | "boolean" | "null" | "array" | "object";
  format?: "date-time";
  enum?: readonly string[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Fields;
  additionalProperties?: Schema;
  description?: string;
  /** The name of a result that it stands for. */
  ref?: string;
  isOptional?: boolean;
  /** Never set. It only carries the type. */
  value?: Value;
}

export type Fields = Record<string, Schema>;
export type ValueOf<Of> = Of extends { value?: infer Value } ? Value : never;

type Optional = { isOptional: true };
type ObjectOf<Of extends Fields> = {
  [Key in keyof Of as Of[Key] extends Optional ? never : Key]: ValueOf<Of[Key]>;
} & { [Key in keyof Of as Of[Key] extends Optional ? Key : never]?: ValueOf<Of[Key]> };

export const text: Schema<string> = { type: "string" };
export const time: Schema<string> = { type: "string", format: "date-time" };
export const number: Schema<number> = { type: "number" };
export const whole: Schema<number> = { type: "integer" };
export const boolean: Schema<boolean> = { type: "boolean" };
export const anything: Schema = {};
export const maybe = nullable(text);
export const texts = list(text);
export const amount = nullable(number);

export function oneOf<const Word extends string>(words: readonly Word[]): Schema<Word> {
  return { type: "string", enum: words };
}

export function either<Of extends Schema[]>(...anyOf: Of): Schema<ValueOf<Of[number]>> {
  return { anyOf };
}

export function nullable<Value>(schema: Schema<Value>): Schema<Value | null> {
  return { anyOf: [schema, { type: "null" }] };
}

export function optional<Value>(schema: Schema<Value>): Schema<Value> & Optional {
  return { ...schema, isOptional: true };
}

export function list<Value>(items: Schema<Value>): Schema<Value[]> {
  return { type: "array", items };
}

export function record<Value>(values: Schema<Value>): Schema<Record<string, Value>> {
  return { type: "object", additionalProperties: values };
}

export function object<Of extends Fields>(properties: Of): Schema<ObjectOf<Of>> & { properties: Of } {
  return { type: "object", properties };
}

/** An object that has more fields than these, depending on what it is. */
export function openObject<Of extends Fields>(properties: Of): Schema<ObjectOf<Of>> {
  return { type: "object", properties, additionalProperties: anything };
}

export function described<Of extends Schema>(description: string, schema: Of): Of {
  return { ...schema, description };
}
