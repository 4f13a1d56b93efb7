// Compiling our bundles would be half the cost of a command, so V8's bytecode is kept for each.
import { readFileSync } from "node:fs";
import type { Script } from "node:vm";
import type * as Make from "./bytecode/make.ts";
import { bytecodePath } from "./bytecode/path.ts";
import { fromBytecode } from "./bytecode/use.ts";

const loaded = new Map<string, { exports: unknown }>();

/** The `require` of our bundles. */
export function load(name: string): unknown {
  if (name.startsWith("node:")) return process.getBuiltinModule(name);
  if (!name.startsWith("./")) return require(name);
  let bundle = loaded.get(name);
  if (!bundle) {
    const run = scriptOf(name.slice(2)).runInThisContext();
    bundle = { exports: {} };
    loaded.set(name, bundle);
    run(bundle, bundle.exports, load, __dirname);
  }
  return bundle.exports;
}

function scriptOf(name: string): Script {
  const filename = `${__dirname}/${name}`;
  const source = readFileSync(filename, "latin1");
  return (
    fromBytecode(bytecodePath(__dirname, name), source, filename) ??
    (require(`${__dirname}/make-bytecode.cjs`) as typeof Make).withNewBytecode(__dirname, name, source)
  );
}
