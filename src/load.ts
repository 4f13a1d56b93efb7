// Compiling our bundles would be half the cost of a command, so the build stores V8's bytecode beside each. V8 ignores
// bytecode from another version of itself and compiles the source instead.
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

const loaded = new Map<string, { exports: unknown }>();

export function load(name: string): unknown {
  if (name.startsWith("node:")) return process.getBuiltinModule(name);
  if (!name.startsWith("./")) return require(name);
  let bundle = loaded.get(name);
  if (!bundle) {
    bundle = { exports: {} };
    loaded.set(name, bundle);
    const filename = `${__dirname}/${name.slice(2)}`;
    const script = new Script(readFileSync(filename, "latin1"), {
      filename,
      cachedData: readFileSync(`${filename}.cache`),
    });
    script.runInThisContext()(bundle, bundle.exports, load, __dirname);
  }
  return bundle.exports;
}
