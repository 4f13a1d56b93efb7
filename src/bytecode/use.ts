import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import { Script } from "node:vm";

/** Gives a file's bytes, which hold only until the next call. */
export type Read = (file: string | number) => Buffer;

/** Reads a bundle and then its bytecode into the same memory, since touching new pages is most of a read's cost. */
export function reader(): Read {
  let room: Buffer | undefined;
  return (file) => {
    const fd = typeof file === "number" ? file : openSync(file, "r");
    try {
      const { size } = fstatSync(fd);
      if (!room || room.length < size) room = Buffer.allocUnsafeSlow(size * 2);
      return room.subarray(0, readSync(fd, room, 0, size, 0));
    } finally {
      if (fd !== file) closeSync(fd);
    }
  };
}

/** The bundle from its stored bytecode. Undefined if that is missing or stale. */
export function fromBytecode(
  path: string | undefined,
  source: string,
  filename: string,
  read = reader(),
): Script | undefined {
  if (!path || !existsSync(path)) return undefined;
  const script = new Script(source, { filename, cachedData: read(path) });
  // Options such as a heap size make V8 reject sound bytecode, which other processes can still use.
  return !script.cachedDataRejected || process.execArgv.length > 0 || process.env.NODE_OPTIONS ? script : undefined;
}
