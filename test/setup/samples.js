import { stringify } from "yaml";

/** Settings files in the many styles that people keep them in. Each writer returns a text for `data`. */
export const WRITERS = { json: writeJson, toml: writeToml, yaml: writeYaml };

const WORDS = ["plain", "a # b", "a // b", 'say "hi"', "it's", "[x], {y}", "C:\\dir", "日本", "- dash"];

/** Any part of the tables and lists that the entries of the round trip go into. */
export function someData({ below, pick, shuffled }) {
  const some = (table) => Object.fromEntries(shuffled(Object.entries(table)).filter(() => below(3) > 0));
  const list = (item) => Array.from({ length: below(3) }, item);
  const server = () => ({ command: pick(WORDS), args: list(() => pick(WORDS)) });
  return some({
    model: pick(WORDS),
    version: pick([1, 2]),
    hooks: some({ enabled: pick([true, false]), stop: list(server), other: list(server) }),
    servers: some({ "my docs": server(), agentbridge: { ...server(), env: some({ A: "1" }) } }),
    sandbox: some({ network: true, roots: list(() => pick([...WORDS, "/data"])) }),
    plugins: list(() => ({ name: pick(WORDS), ...server() })),
  });
}

function writeJson(data, { pick }) {
  const step = pick(["  ", "    ", "\t"]);
  const write = (value, indent, isFlat) => {
    if (typeof value !== "object") return JSON.stringify(value);
    const [open, close] = Array.isArray(value) ? "[]" : "{}";
    const flat = isFlat || pick([true, false, false]);
    const label = (key) => (Array.isArray(value) ? "" : `${JSON.stringify(key)}: `);
    const items = Object.entries(value).map(([key, inner]) => label(key) + write(inner, indent + step, flat));
    if (items.length === 0) return open + pick(["", " ", "\n", " /* none */ ", " // none\n"]) + close;
    const last = pick(["", "", ","]);
    const pad = pick(["", " "]);
    if (flat) return open + pad + items.join(pick([",", ", ", " /* , */, "])) + last + pad + close;
    const comment = () => pick(["", "", " // note, ]", " /* a\n b */", `\n${indent}// "off": 1,`]);
    const lines = items.map(
      (item, index) => indent + step + item + (index < items.length - 1 ? "," : last) + comment(),
    );
    return `${open}\n${lines.join("\n")}\n${indent}${close}`;
  };
  return pick(["", "// top\n"]) + write(data, "", false);
}

function writeToml(data, { pick }) {
  const name = (path) => path.map((key) => (key.includes(" ") ? `"${key}"` : pick([key, key, `'${key}'`]))).join(".");
  const inline = (value) => {
    if (typeof value === "string" && !value.includes("'"))
      return pick([`'${value}'`, `'''${value}'''`, JSON.stringify(value)]);
    if (typeof value !== "object") return JSON.stringify(value);
    if (!Array.isArray(value))
      return `{ ${Object.entries(value).map(([key, inner]) => `${name([key])} = ${inline(inner)}`)} }`;
    const items = value.map(inline);
    return pick([
      `[${items.join(", ")}]`,
      `[\n${items.map((item) => `  ${item}, # note ]\n`).join("")}]`,
      `[\n  ${items.join(",\n  ")}\n]`,
    ]);
  };
  const pairs = (path, value) =>
    typeof value === "object" && !Array.isArray(value) && Object.keys(value).length > 0 && pick([true, false])
      ? Object.entries(value).flatMap(([key, inner]) => pairs([...path, key], inner))
      : [`${name(path)} = ${inline(value)}${pick(["", "", " # note"])}`];
  const table = (path, value) => {
    const own = [];
    const below = [];
    for (const [key, inner] of Object.entries(value)) {
      const at = [...path, key];
      const isTables = Array.isArray(inner) && typeof inner[0] === "object";
      const gap = pick([[], [""], ["", "# [about]"]]);
      if (typeof inner !== "object" || (Array.isArray(inner) && !isTables) || pick([true, false, false]))
        own.push(...pairs([key], inner));
      else if (isTables) below.push(...inner.flatMap((item) => [...gap, `[[${name(at)}]]`, ...table(at, item)]));
      else below.push(...gap, `[${name(at)}]`, ...table(at, inner));
    }
    return [...own, ...below];
  };
  return [...pick([[], ["# top"], ["seen = 2026-01-02 03:04:05Z"]]), ...table([], data)].join("\n");
}

function writeYaml(data, { pick }) {
  const style = {
    indent: pick([2, 4]),
    indentSeq: pick([true, false]),
    collectionStyle: pick(["any", "any", "any", "flow"]),
  };
  const lines = stringify(data, style).trimEnd().split("\n");
  const isBlock = style.collectionStyle === "any";
  const vary = (line) => (isBlock ? line.replace(/^(\w+): (\{\}|\[\])$/, pick(["$&", "$1:", "$1: null"])) : line);
  return (
    pick(["", "---\n", "# top\n"]) +
    lines.map((line) => vary(line) + pick(["", "", " # note", "\n", isBlock ? "\n# off: 1" : ""])).join("\n")
  );
}
