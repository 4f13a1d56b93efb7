import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { extname, join, posix, relative } from "node:path";
import { parseAst } from "vitest/node";

/** Where the sources in the folder `source` break the rules of rules.js, as one sentence each. */
export function breachesIn(source, { MAY_IMPORT, WITHOUT_NODE, MAX_FILES, PLATFORM, MAY_NAME_SYSTEMS = [] }) {
  const files = readdirSync(source, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(source, join(parentPath, name)).replaceAll("\\", "/"))
    .sort();
  const breaches = [];

  const own = [];
  for (const from of files.filter((file) => /\.tsx?$/.test(file))) {
    const nodes = nodesIn(join(source, from));
    if (layerOf(from) !== PLATFORM) {
      for (const sign of signsOfSystems(nodes, MAY_NAME_SYSTEMS.includes(layerOf(from))))
        breaches.push(`${from} uses ${sign}. Ask ${PLATFORM}/ for a named fact or action instead.`);
    }
    for (const specifier of specifiersIn(nodes)) {
      if (specifier.startsWith(".")) own.push({ from, to: posix.join(from, "..", specifier) });
      else if (isBuiltin(specifier) && WITHOUT_NODE.includes(layerOf(from)))
        breaches.push(`${from} imports ${specifier}, but ${layerOf(from)}/ may import nothing from Node.`);
    }
  }
  for (const { from, to } of own) {
    const allowed = [layerOf(from), ...(MAY_IMPORT[layerOf(from)]?.split(/\s+/) ?? [])];
    if (!WITHOUT_NODE.includes(layerOf(from))) allowed.push(PLATFORM);
    if (!allowed.includes(layerOf(to)))
      breaches.push(`${from} imports ${to}, but ${layerOf(from)}/ may not import ${layerOf(to)}/.`);
  }
  breaches.push(...new Set([layerOf, posix.dirname].flatMap((folderOf) => cyclesAmong(own, folderOf))));

  const folders = files.map(posix.dirname);
  for (const folder of new Set(folders)) {
    const { length } = folders.filter((other) => other === folder);
    if (length > MAX_FILES) breaches.push(`${folder}/ holds ${length} files, and may hold ${MAX_FILES}.`);
  }
  return breaches;
}

function layerOf(path) {
  return posix.dirname(path).split("/")[0];
}

function nodesIn(path) {
  const nodes = [];
  const visit = (node) => {
    nodes.push(node);
    for (const child of Object.values(node)) if (child && typeof child === "object") visit(child);
  };
  visit(parseAst(readFileSync(path, "utf8"), { lang: extname(path).slice(1) }));
  return nodes;
}

/** Every import and re-export, also of types and on demand. */
function specifiersIn(nodes) {
  const named = nodes.map((node) => (node.callee?.name === "require" ? node.arguments[0] : node.source)?.value);
  return new Set(named.filter((value) => typeof value === "string"));
}

/** The ways in which a file tells one system from another. */
function signsOfSystems(nodes, mayNameThem) {
  const signs = nodes.flatMap((node) => {
    if (node.object?.name === "process" && node.property.name === "platform") return "process.platform";
    if (node.init?.name === "process" && node.id.properties?.some(({ key }) => key?.name === "platform"))
      return "process.platform";
    if (/^node:(os|process)$/.test(node.source?.value)) {
      const names = node.specifiers?.map(({ imported }) => imported?.name) ?? [];
      return names
        .filter((name) => ["platform", "release", "type"].includes(name))
        .map((name) => `the system's ${name}`);
    }
    const text = node.type === "TemplateElement" ? node.value.raw : node.type === "Literal" && node.value;
    if (typeof text !== "string") return [];
    if (!mayNameThem && /^(win32|darwin|linux)$/.test(text)) return `"${text}"`;
    return /\/proc\/|\/bin\/ps\b/.exec(text)?.[0] ?? [];
  });
  return new Set(signs);
}

/** Each cycle that a walk through the folders meets, with one import for each of its steps. */
function cyclesAmong(imports, folderOf) {
  const steps = new Map();
  for (const step of imports) {
    const [from, to] = [folderOf(step.from), folderOf(step.to)];
    if (from !== to) steps.set(from, (steps.get(from) ?? new Map()).set(to, `${step.from} imports ${step.to}`));
  }
  const [cycles, seen] = [[], new Set()];
  const walk = (folder, way) => {
    const start = way.findIndex(({ from }) => from === folder);
    if (start !== -1) cycles.push(way.slice(start).map(({ words }) => words));
    if (seen.has(folder)) return;
    seen.add(folder);
    for (const [next, words] of steps.get(folder) ?? []) walk(next, [...way, { from: folder, words }]);
  };
  for (const folder of steps.keys()) walk(folder, []);
  return cycles.map((cycle) => `Folders import each other: ${cycle.join(", and ")}.`);
}
