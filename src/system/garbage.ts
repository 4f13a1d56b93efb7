// V8 lets the heap grow to four times what is in use before it collects, which would be most of the memory of a large
// import or a busy server.
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const CALLS_A_LOOK = 256;

let calls = 0;
let inUse: number | undefined;
let collect: (() => void) | undefined;

/** To be called for each record or request of many. */
export function limitGarbage(megabytes = 40): void {
  if (++calls % CALLS_A_LOOK !== 0) return;
  inUse ??= heldBytes();
  if (heldBytes() > inUse + megabytes * 1024 * 1024) collectGarbage();
}

export function collectGarbage(): void {
  if (!collect) {
    setFlagsFromString("--expose-gc");
    collect = runInNewContext("gc") as () => void;
    // Bytecode is accepted only under the flags that it was made with.
    setFlagsFromString("--no-expose-gc");
  }
  collect();
  inUse = heldBytes();
}

function heldBytes(): number {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  return heap + buffers;
}
