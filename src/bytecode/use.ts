import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";

/** The bundle from its stored bytecode. Undefined if that is missing or stale. */
export function fromBytecode(path: string | undefined, source: string, filename: string): Script | undefined {
  if (!path || !existsSync(path)) return undefined;
  const script = new Script(source, { filename, cachedData: readFileSync(path) });
  // Options such as a heap size make V8 reject sound bytecode, which other processes can still use.
  return !script.cachedDataRejected || process.execArgv.length > 0 || process.env.NODE_OPTIONS ? script : undefined;
}
