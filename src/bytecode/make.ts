// Makes the bytecode that is missing. This is a file of its own in dist/, so that other commands need not parse it.
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { bytecodePath } from "./path.ts";
import { fromBytecode } from "./use.ts";

export { bytecodePath };

/** Some people change their Node from project to project. */
const NODES_KEPT = 3;

/** Bytecode runs unconfined. So it is kept in the package or else beside the user's settings, which no sandbox may write. */
export function withNewBytecode(folder: string, name: string, source: string, filename: string): Script {
  const settings = join(homedir(), ".config", "agentbridge");
  const storedIn = (place: string) => {
    const path = bytecodePath(place, name);
    if (!path || !isOwn(place)) return undefined;
    return (place === settings && fromBytecode(path, source, filename)) || compileInto(path, source, filename);
  };
  return storedIn(folder) ?? storedIn(settings) ?? new Script(source, { filename });
}

/** Under sudo a folder may be another user's, who could not remove what root has left there. */
function isOwn(folder: string): boolean {
  return existsSync(folder) && statSync(folder).uid === (process.getuid?.() ?? 0);
}

/** Undefined if `path` cannot be written, as in a sandbox. Without `isWhole`, only the top level is compiled. */
export function compileInto(path: string, source: string, filename: string, isWhole = true): Script | undefined {
  const temporary = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    if (mkdirSync(dirname(path), { recursive: true })) forgetOtherNodes(dirname(dirname(path)));
    // First, so that nothing is compiled in vain.
    writeFileSync(temporary, "");
    const { setFlagsFromString } = process.getBuiltinModule("node:v8");
    if (isWhole) setFlagsFromString("--no-lazy");
    const script = new Script(source, { filename });
    // V8 accepts bytecode only under the flags that it was stored with.
    setFlagsFromString("--lazy");
    writeFileSync(temporary, script.createCachedData(), { flush: true });
    renameSync(temporary, path);
    return script;
  } catch {
    // That costs only time.
    if (existsSync(temporary)) rmSync(temporary, { force: true });
    return undefined;
  }
}

function forgetOtherNodes(all: string): void {
  const folders = readdirSync(all).map((name) => join(all, name));
  const newestFirst = folders.sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of newestFirst.slice(NODES_KEPT)) rmSync(folder, { recursive: true, force: true });
}
