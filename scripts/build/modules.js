// The modules of the program, and what each imports and exports.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix } from "node:path";
import { build } from "esbuild";
import { MANIFEST, ROOT } from "./checkout.js";

/**
 * What `entries` load, sooner or later, by path from the checkout's root. A package that is loaded on demand counts as
 * a module, under its own name.
 */
export async function readModules(entries) {
  const entryPoints = readdirSync(join(ROOT, "src"), { recursive: true })
    .filter((path) => /(?<!\.d)\.tsx?$/.test(path) && !/^web[/\\]/.test(path))
    .map((path) => `./src/${path}`);
  const options = { absWorkingDir: ROOT, outdir: "unwritten", write: false, metafile: true, format: "esm" };
  const { metafile } = await build({ ...options, entryPoints, bundle: true, external: ["*"] });

  const modules = new Map();
  for (const { entryPoint: path, imports, exports } of Object.values(metafile.outputs)) {
    const bundled = imports.filter(({ path }) => !isBuiltin(path) && !(path in MANIFEST.dependencies));
    const targets = (isStatic) =>
      bundled.filter(({ kind }) => (kind === "import-statement") === isStatic).map((to) => resolve(to.path, path));
    const [atOnce, onDemand] = [targets(true), targets(false)];
    const text = readFileSync(join(ROOT, path), "utf8");
    modules.set(path, { imports: atOnce.filter(isOwn), packages: atOnce.filter(isPackage), onDemand, exports, text });
    for (const name of onDemand.filter(isPackage)) modules.set(name, { imports: [], packages: [name], onDemand: [] });
  }
  const used = reachedFrom(entries, modules, ({ imports, onDemand }) => [...imports, ...onDemand]);
  return new Map([...used].sort().map((path) => [path, modules.get(path)]));
}

/** The module that `importer` means by `specifier`. */
export function resolve(specifier, importer) {
  return specifier.startsWith(".") ? posix.join(importer, "..", specifier) : specifier;
}

export const isOwn = (path) => path.startsWith("src/");
const isPackage = (path) => !isOwn(path);

export function reachedFrom(starts, modules, next = ({ imports }) => imports) {
  const reached = new Set(starts);
  for (const path of reached) {
    if (!modules.has(path))
      throw new Error(`${path} is no module of the program. Does scripts/build/bundles.js still name it?`);
    for (const imported of next(modules.get(path))) reached.add(imported);
  }
  return reached;
}
