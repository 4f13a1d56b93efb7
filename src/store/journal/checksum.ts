// The checksum of lines and files, which docs/storage.md defines. It is not `zlib.crc32`, because loading `node:zlib`
// takes 2 ms, and most commands have summed all that they read in a quarter of that.

const GOLDEN_RATIO = 0x9e3779b1 | 0;

/** The words being summed. Before V8 has optimised the loop, it reads them faster from here than through a DataView. */
const WORDS = new Int32Array(4096);
const BYTES = Buffer.from(WORDS.buffer);
const IS_BIG_ENDIAN = new Uint8Array(Int32Array.of(1).buffer)[0] === 0;

/** Every step can be undone, so a change within one word always shows. Any other is missed once in 2^32 times. */
export function sumOf(bytes: Uint8Array, length = bytes.length): number {
  const whole = length & ~3;
  let sum = length | 0;
  for (let at = 0; at < whole; at += BYTES.length) {
    const count = Math.min(whole - at, BYTES.length);
    BYTES.set(new Uint8Array(bytes.buffer, bytes.byteOffset + at, count));
    if (IS_BIG_ENDIAN) BYTES.swap32();
    sum = withWords(sum, count >> 2);
  }
  let rest = 0;
  for (let at = length - 1; at >= whole; at--) rest = (rest << 8) | (bytes[at] ?? 0);
  return Math.imul(sum ^ (sum >>> 15) ^ rest, GOLDEN_RATIO) >>> 0;
}

function withWords(start: number, count: number): number {
  const { imul } = Math;
  const words = WORDS;
  const factor = GOLDEN_RATIO;
  let sum = start;
  let at = 0;
  for (; at + 4 <= count; at += 4) {
    sum = imul(sum ^ (sum >>> 15) ^ (words[at] as number), factor);
    sum = imul(sum ^ (sum >>> 15) ^ (words[at + 1] as number), factor);
    sum = imul(sum ^ (sum >>> 15) ^ (words[at + 2] as number), factor);
    sum = imul(sum ^ (sum >>> 15) ^ (words[at + 3] as number), factor);
  }
  for (; at < count; at++) sum = imul(sum ^ (sum >>> 15) ^ (words[at] as number), factor);
  return sum;
}

export const SUM_DIGITS = 8;

export function digitsOf(sum: number): string {
  return sum.toString(16).padStart(SUM_DIGITS, "0");
}

/** The sum that is written at this place, or NaN. It makes no string, since a rebuild asks it of every line. */
export function sumAt(bytes: Uint8Array, start: number): number {
  let sum = 0;
  for (let at = start; at < start + SUM_DIGITS; at++) {
    const code = bytes[at] ?? 0;
    sum = sum * 16 + (code >= 48 && code <= 57 ? code - 48 : code >= 97 && code <= 102 ? code - 87 : Number.NaN);
  }
  return sum;
}
