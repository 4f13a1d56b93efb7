// Links the bundles to each other. An import of another bundle's module becomes `require("./core.js#12")`, and so does
// every dynamic import. src/bytecode/load.ts answers it by calling that bundle's one export with the number, which runs the
// module the first time. esbuild's own splitting would make a file for every dynamic import, and only as ES modules.
import { relative } from "node:path";
import { ROOT } from "./checkout.js";
import { isOwn, resolve } from "./modules.js";

export class Links {
  #bundleOf;
  #atOnce;
  /** The exports that are asked for through a link, by module. A module's number is its place here. */
  #wanted = new Map();

  /** `atOnce` are the modules that run as their bundle is opened. */
  constructor(modules, bundleOf, entries, atOnce) {
    this.#bundleOf = bundleOf;
    this.#atOnce = atOnce;
    const want = (path, isUsed = () => true) => {
      const names = modules.get(path).exports?.filter(isUsed) ?? [];
      this.#wanted.set(path, new Set([...(this.#wanted.get(path) ?? []), ...names]));
    };
    for (const path of entries) want(path);
    for (const [importer, { imports, onDemand, text }] of modules) {
      for (const path of onDemand) want(path);
      // An export that no importer spells out can be left to esbuild, which drops it if its own bundle has no use for it.
      const isUsed = (name) => name === "default" || text.includes(name) || /^import \* as \w+ from "\./m.test(text);
      for (const path of imports) if (bundleOf.get(path) !== bundleOf.get(importer)) want(path, isUsed);
    }
  }

  /** What `load` takes to give this module. */
  addressOf(path) {
    return `./${this.#bundleOf.get(path)}.js#${[...this.#wanted.keys()].indexOf(path)}`;
  }

  /** The source of a bundle's entry. */
  entryOf(bundle) {
    const imports = [];
    const cases = [...this.#wanted].flatMap(([path, names], number) => {
      if (this.#bundleOf.get(path) !== bundle) return [];
      if (!this.#atOnce.has(path))
        return `case ${number}: return () => require("${isOwn(path) ? "link:" : ""}${path}");`;
      imports.push(`import * as _${number} from "./${path}";`);
      return `case ${number}: return () => ({ ${[...names].map((name) => `${name}: _${number}.${name}`)} });`;
    });
    // A function for each, so that a command's bytecode has the exports of only those modules that it asks for.
    const opener = `(number) => { switch (number) { ${cases.join("\n")} } }`;
    return `${imports.join("\n")} const opener = ${opener}; module.exports = (number) => opener(number)?.();`;
  }

  pluginFor(bundle) {
    const setup = (bundler) => {
      bundler.onResolve({ filter: /^link:/ }, ({ path }) => ({ path: path.slice("link:".length), namespace: "link" }));
      // Plain values, since a module's namespace would cost a getter for each export as the bundle starts.
      bundler.onLoad({ filter: /./, namespace: "link" }, ({ path }) => {
        const names = [...this.#wanted.get(path)];
        const [imported, exported] = [" as _", ": _"].map((joint) => names.map((name) => name + joint + name));
        return {
          contents: `import { ${imported} } from "./${path}"; module.exports = { ${exported} };`,
          resolveDir: ROOT,
        };
      });
      bundler.onResolve({ filter: /./, namespace: "file" }, ({ kind, path: specifier, importer }) => {
        const from = relative(ROOT, importer).replaceAll("\\", "/");
        const path = resolve(specifier, from);
        if (!isOwn(from) || !this.#wanted.has(path)) return undefined;
        const isInside = kind === "import-statement" && (!isOwn(path) || this.#bundleOf.get(path) === bundle);
        return isInside ? undefined : { path: this.addressOf(path), external: true };
      });
    };
    return { name: "links", setup };
  }
}
