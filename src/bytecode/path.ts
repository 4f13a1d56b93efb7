// V8 also accepts the bytecode of another build of Node with the same V8, and then crashes. So it is filed under the
// exact Node that made it.
import { statSync } from "node:fs";

const node = statSync(process.execPath, { throwIfNoEntry: false });

/** Undefined if an upgrade has removed this Node since it started, as nothing then tells which bytecode is its own. */
const MADE_BY = node && `${BUILD}-${process.version}-${process.arch}-${node.size}-${Math.round(node.mtimeMs)}`;

/** Where `place` keeps the bytecode of the bundle `name` for this Node. */
export function bytecodePath(place: string, name: string): string | undefined {
  return MADE_BY && `${place}/bytecode/${MADE_BY}/${name}.cache`;
}
