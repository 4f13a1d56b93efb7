// Compiling our bundles would be half the cost of a command, so V8's bytecode is kept for each. V8 also accepts that of
// another build of Node with the same V8, and then crashes, so it is filed under the exact Node that made it.
import * as fs from "node:fs";
import { Script } from "node:vm";

/** Some people change their Node from project to project. */
const NODES_KEPT = 3;

const node = fs.statSync(process.execPath, { throwIfNoEntry: false });
const MADE_BY = `${BUILD}-${process.version}-${process.arch}-${node?.size}-${Math.round(node?.mtimeMs ?? 0)}`;

/** Where the package keeps the bytecode of the bundle `name` for this Node. */
export function bytecodePath(folder: string, name: string): string {
  return `${folder}/bytecode/${MADE_BY}/${name}.cache`;
}

/** The bundle `name` in `folder`, from its bytecode. If that is missing or stale, it is made again. */
export function scriptOf(folder: string, name: string): Script {
  const filename = `${folder}/${name}`;
  const source = fs.readFileSync(filename, "latin1");
  // An upgrade has replaced this Node since it started, so nothing tells which bytecode is its own.
  if (!node) return new Script(source, { filename });
  for (const place of placesFor(folder)) {
    const path = bytecodePath(place, name);
    if (fs.existsSync(path)) {
      const script = new Script(source, { filename, cachedData: fs.readFileSync(path) });
      // Options such as a heap size make V8 reject sound bytecode, which other processes can still use.
      if (!script.cachedDataRejected || process.execArgv.length > 0 || process.env.NODE_OPTIONS) return script;
    }
    const script = isOwn(place) && compileInto(path, source, filename);
    if (script) return script;
  }
  return new Script(source, { filename });
}

/** Bytecode runs unconfined. So it comes from the package or else from the user's settings, which no sandbox may write. */
function* placesFor(folder: string): Generator<string> {
  yield folder;
  const settings = `${process.getBuiltinModule("node:os").homedir()}/.config/agentbridge`;
  if (isOwn(settings)) yield settings;
}

/** Under sudo these folders may be another user's, who could not remove what root has left there. */
function isOwn(folder: string): boolean {
  return fs.existsSync(folder) && fs.statSync(folder).uid === (process.getuid?.() ?? 0);
}

/** Undefined if `path` cannot be written, as in a sandbox or in a package that root has installed. */
export function compileInto(path: string, source: string, filename: string, isWhole = true): Script | undefined {
  const temporary = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    if (fs.mkdirSync(path.slice(0, path.lastIndexOf("/")), { recursive: true })) forgetOtherNodes(path);
    // First, so that nothing is compiled in vain.
    fs.writeFileSync(temporary, "");
    const { setFlagsFromString } = process.getBuiltinModule("node:v8");
    if (isWhole) setFlagsFromString("--no-lazy");
    const script = new Script(source, { filename });
    // V8 accepts bytecode only under the flags that it was stored with.
    setFlagsFromString("--lazy");
    fs.writeFileSync(temporary, script.createCachedData(), { flush: true });
    fs.renameSync(temporary, path);
    return script;
  } catch {
    // That costs only time.
    if (fs.existsSync(temporary)) fs.rmSync(temporary, { force: true });
    return undefined;
  }
}

function forgetOtherNodes(path: string): void {
  const all = path.slice(0, path.lastIndexOf(`/${MADE_BY}/`));
  const folders = fs.readdirSync(all).map((name) => `${all}/${name}`);
  const newestFirst = folders.sort((a, b) => fs.statSync(b).mtimeMs - fs.statSync(a).mtimeMs);
  for (const folder of newestFirst.slice(NODES_KEPT)) fs.rmSync(folder, { recursive: true, force: true });
}
