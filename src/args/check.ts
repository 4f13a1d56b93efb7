// The checks of the faces that are given JSON. The command line never loads this.
import * as z from "zod";
import { type Field, fieldsOn } from "./fields.ts";

export type Check = z.ZodType;

const id = z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string());
const word = z.union([z.string(), z.number(), z.boolean()]);
const server = z.strictObject({
  command: z.string(),
  args: z.optional(z.array(z.string())),
  env: z.optional(z.record(z.string(), z.string())),
});
const inputs = z.pipe(
  z.record(z.string(), z.union([word, z.array(word)])),
  z.transform((given) =>
    Object.fromEntries(Object.entries(given).map(([name, one]) => [name, [one].flat().map(String)])),
  ),
);

interface Manner {
  /** In a URL's query, everything comes as text. */
  isText?: boolean;
  describe?(field: Field): string | undefined;
}

export function checksOf(fields: Field[], { isText = false, describe }: Manner = {}): Record<string, Check> {
  return Object.fromEntries(
    fields.map((field) => {
      const plain = checkOf(field, isText);
      const check = field.isRequired ? plain : plain.optional();
      const description = describe?.(field);
      const isDescribed = description || field.default !== undefined;
      return [field.name, isDescribed ? check.meta({ description, default: field.default }) : check];
    }),
  );
}

function checkOf(field: Field, isText: boolean): Check {
  switch (field.kind) {
    case "text":
    case "prose":
      return field.choices ? z.enum(field.choices) : z.string();
    case "id":
      return id;
    case "ids":
      return z.array(id);
    case "list":
    case "repeated":
      return z.array(z.string());
    case "flag":
    case "on":
      return isText ? z.stringbool({ truthy: ["true", "1", ""], falsy: ["false", "0"] }) : z.boolean();
    case "number":
    case "limit":
      return numberCheck(field, isText);
    case "object":
      return z.record(z.string(), z.unknown());
    case "objects":
      return z.array(z.strictObject(checksOf(fieldsOn("library", field.members ?? {}))));
    case "inputs":
      return inputs;
    case "servers":
      return z.record(z.string(), server);
  }
}

function numberCheck({ least, most, isWhole }: Field, isText: boolean): Check {
  const limits = [
    isWhole ? z.int() : [],
    least === undefined ? [] : z.gte(least),
    most === undefined ? [] : z.lte(most),
  ];
  return (isText ? z.coerce.number() : z.number()).check(...limits.flat());
}
