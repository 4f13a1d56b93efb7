import { scriptOf } from "./bytecode.ts";

const loaded = new Map<string, { exports: unknown }>();

/** The `require` of our bundles. */
export function load(name: string): unknown {
  if (name.startsWith("node:")) return process.getBuiltinModule(name);
  if (!name.startsWith("./")) return require(name);
  let bundle = loaded.get(name);
  if (!bundle) {
    const run = scriptOf(__dirname, name.slice(2)).runInThisContext();
    bundle = { exports: {} };
    loaded.set(name, bundle);
    run(bundle, bundle.exports, load, __dirname);
  }
  return bundle.exports;
}
