// A path that a step's data cannot have would be empty for ever, and nothing would say so.
import { didYouMean } from "../base/input.ts";
import { firstFew, quoted } from "../base/text.ts";
import { valueAt } from "../hosts/common/host.ts";

/** With any of these, a value may have more than the schema's `properties`. */
const WIDENING = [
  ...["additionalProperties", "unevaluatedProperties", "patternProperties", "dependentSchemas", "dependencies"],
  ...["$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "if", "prefixItems"],
];
const SHOWN_NAMES = 10;

/** Ends a sentence about the path, if the schema lists its properties and lacks one that the path names. */
export function strayFrom(schema: unknown, [key, ...rest]: string[]): string | undefined {
  if (key === undefined || WIDENING.some((word) => valueAt(schema, word))) return undefined;
  const [properties, items, required] = ["properties", "items", "required"].map((word) => valueAt(schema, word));
  if (items && /^\d+$/.test(key)) return strayFrom(items, rest);
  const listed = typeof properties === "object" ? Object.keys(properties ?? {}) : [];
  if (listed.includes(key)) return strayFrom(valueAt(properties, key), rest);
  if (listed.length === 0 || [required].flat().includes(key)) return undefined;
  const hint = didYouMean(key, listed) || ` It has ${firstFew(listed, SHOWN_NAMES, (name) => quoted(name, 80))}.`;
  return `has no ${quoted(key, 80)}.${hint}`;
}
