/** With a backslash in front, it is text. */
const PLACEHOLDER = /(\\?)\{\{\s*([^{}]*?)\s*\}\}/g;

export type Inputs = Record<string, string | string[]>;

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].flatMap(([, backslash, name = ""]) => (backslash ? [] : name));
}

/** In one pass, so that what a value holds stays text. */
export function fill(template: string, lookUp: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (whole, backslash: string, name: string) =>
    backslash ? whole.slice(1) : lookUp(name),
  );
}

/** What is known before anything runs: `task`, `item` and `inputs.NAME`. */
export interface Givens {
  task?: string;
  item?: string;
  inputs: Inputs;
}

export function givenValue(name: string, { task, item, inputs }: Givens): string | string[] | undefined {
  if (name === "task") return task;
  if (name === "item") return item;
  const input = /^inputs\.(.+)/.exec(name)?.[1] ?? "";
  return Object.hasOwn(inputs, input) ? inputs[input] : undefined;
}

export function fillGiven(template: string, givens: Givens): string {
  return fill(template, (name) => [givenValue(name, givens) ?? ""].flat().join(" "));
}

/** An item that is one placeholder for a list stands for all of that list's items. */
export function fillList(templates: unknown[], givens: Givens): string[] {
  return templates.map(String).flatMap((template) => {
    const [name = ""] = placeholdersIn(template);
    const value = givenValue(name, givens);
    return Array.isArray(value) && fill(template, () => "") === "" && placeholdersIn(template).length === 1
      ? value
      : fillGiven(template, givens);
  });
}

export function isTrue(value: string): boolean {
  return !/^(false|no|0|null|)$/i.test(value.trim());
}
