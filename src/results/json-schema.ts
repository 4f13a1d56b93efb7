import type { Schema } from "./schema.ts";

/** The schema as the standard has it. `refer` gives the address of a part that is described elsewhere. */
export function jsonSchemaOf(schema: Schema, refer: (part: Schema) => string | undefined): object {
  const part = (inner: Schema): object => {
    const $ref = refer(inner);
    return $ref ? { $ref } : jsonSchemaOf(inner, refer);
  };
  const { type, format, description, anyOf, items, properties, additionalProperties } = schema;
  const fields = properties && Object.entries(properties);
  return {
    type,
    format,
    enum: schema.enum,
    description,
    anyOf: anyOf?.map(part),
    items: items && part(items),
    properties: fields && Object.fromEntries(fields.map(([name, field]) => [name, part(field)])),
    required: fields?.flatMap(([name, { isOptional }]) => (isOptional ? [] : name)),
    additionalProperties: additionalProperties && part(additionalProperties),
  };
}
