// Compiling our bundles would be half the cost of a command, so V8's bytecode is kept for each.

import { existsSync, openSync } from "node:fs";
import { Script } from "node:vm";
import { REPLACES_OPEN_FILES } from "../platform/facts.ts";
import type * as Make from "./make.ts";
import { bytecodePath } from "./path.ts";
import { fromBytecode, type Read, reader } from "./use.ts";

/** Runs one of its modules, if that has not run yet, and gives its exports. */
type Bundle = (module: number) => unknown;

const bundles = new Map<string, Bundle>();
const modules = new Map<string, unknown>();
/** The bundles' open files, which can still be read once an upgrade has replaced them. */
const held = new Map<string, number>();

/** The `require` of our bundles. The build has turned the path of a module into an address such as `./core.js#12`. */
export function load(address: string): unknown {
  let exports = modules.get(address);
  if (!exports) {
    exports = exportsAt(address);
    modules.set(address, exports);
  }
  return exports;
}

function exportsAt(address: string): unknown {
  if (address.startsWith("node:")) return process.getBuiltinModule(address);
  if (!address.startsWith("./")) return require(address);
  const [name = "", number] = address.slice(2).split("#");
  return (bundles.get(name) ?? openBundle(name))(Number(number));
}

function openBundle(name: string): Bundle {
  const module = {} as { exports: Bundle };
  scriptOf(name).runInThisContext()(module, load, __dirname);
  bundles.set(name, module.exports);
  // A process that needs only one bundle is short. On Windows an open file would make the upgrade fail.
  if (bundles.size === 2 && REPLACES_OPEN_FILES) holdOthers();
  return module.exports;
}

function holdOthers(): void {
  for (const name of BUNDLES) {
    const path = `${__dirname}/${name}`;
    if (!bundles.has(name) && existsSync(path)) held.set(name, openSync(path, "r"));
  }
}

/** Undefined if the file is not of this build. Another build numbers its modules differently. */
function sourceIn(file: string | number | undefined, read: Read): string | undefined {
  const source = file === undefined ? "" : read(file).toString("latin1");
  return source.endsWith(BUILD) ? source : undefined;
}

function scriptOf(name: string): Script {
  const filename = `${__dirname}/${name}`;
  const read = reader();
  const source = sourceIn(existsSync(filename) ? filename : undefined, read);
  if (!source) {
    const earlier = sourceIn(held.get(name), read);
    if (earlier) return new Script(earlier, { filename });
    throw new Error("agentbridge was upgraded while this process ran. Start it again.");
  }
  const kept = bytecodeNameOf(name);
  return (
    fromBytecode(bytecodePath(__dirname, kept), source, filename, read) ??
    (require(`${__dirname}/make-bytecode.cjs`) as typeof Make).withNewBytecode(__dirname, kept, source, filename)
  );
}

/** The build gives the commonest commands bytecode of their own, with only the functions that they call. */
function bytecodeNameOf(bundle: string): string {
  const command = process.argv.slice(2).find((word) => !word.startsWith("-")) ?? "";
  const own = `${bundle}.${command}`;
  return /^[a-z-]+$/.test(command) && existsSync(bytecodePath(__dirname, own) ?? "") ? own : bundle;
}
