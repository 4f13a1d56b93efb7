// Some servers put a `Content-Length` header before each message, as language servers do, and no line break after it.

const HEADER = /^content-length: *(\d+)\r$/i;
/** A longer line is no header, and is passed on without waiting for its end. */
const MAX_HEADER_BYTES = 1024;
const LINE_BREAK = Buffer.from("\n");

export function framed(json: string): string {
  return `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`;
}

/** Passes each message on as a line, and any other output as it is. It keeps no message in memory. `undefined` ends it. */
export function unframed(write: (chunk?: Buffer) => void): (chunk?: Buffer) => void {
  let held: Buffer = Buffer.alloc(0);
  /** The size that a header has given, until the empty line after it. */
  let announced: number | undefined;
  let remaining = 0;
  return (chunk) => {
    if (!chunk) {
      write(held);
      return write();
    }
    held = Buffer.concat([held, chunk]);
    const take = (bytes: number) => {
      const taken = held.subarray(0, bytes);
      held = held.subarray(taken.length);
      return taken;
    };
    while (held.length > 0) {
      if (remaining > 0) {
        const part = take(remaining);
        remaining -= part.length;
        write(remaining > 0 ? part : Buffer.concat([part, LINE_BREAK]));
        continue;
      }
      const end = held.indexOf(LINE_BREAK);
      if (end === -1) return held.length > MAX_HEADER_BYTES ? write(take(held.length)) : undefined;
      const line = take(end + 1);
      const text = line.toString("latin1", 0, end);
      const size = HEADER.exec(text)?.[1];
      if (size) announced = Number(size);
      else if (announced === undefined) write(line);
      else if (text === "\r") [remaining, announced] = [announced, undefined];
    }
  };
}
