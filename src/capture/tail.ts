import type { FileHandle } from "node:fs/promises";
import { StringDecoder } from "node:string_decoder";
import { Player } from "./player.ts";

interface TailRequest {
  lines: number;
  /** Which lines count. */
  accepts(line: string): boolean;
  /** Makes a function that gets every line in turn, and may change it. It is called anew for each playing. */
  revise(): (line: string) => string;
  /** How far back to look at most. */
  maxBytes: number;
}

export interface Tail {
  lines: string[];
  bytes: number;
  /** How much of the file's end was played. */
  bytesRead: number;
  /** What was played has more such lines. */
  hasMore: boolean;
  /** Some of the lines come so soon after a start in mid-file that they may lack characters. */
  mayHaveGaps: boolean;
}

/** A TUI paints only the cells that change, so even the last screen needs a good run-up. */
const FIRST_BYTES = 1024 * 1024;
const GROWTH = 8;
/** The first lines after a start in mid-file may lack cells that were painted before it. */
const DOUBTFUL_LINES = 300;
const CHUNK_BYTES = 32 * 1024;

/** A terminal cannot be played backwards, so this plays ever longer ends of the file until one has enough lines. */
export async function tailOf(file: FileHandle, bytes: number, request: TailRequest): Promise<Tail> {
  const most = Math.min(bytes, request.maxBytes);
  for (let reach = FIRST_BYTES; ; reach *= GROWTH) {
    const bytesRead = reach * 2 >= most ? most : reach;
    let kept: string[] = [];
    let seen = 0;
    let sure = 0;
    const revise = request.revise();
    await play(file, bytes - bytesRead, bytes, (raw) => {
      const line = revise(withoutFill(raw));
      seen++;
      if (!request.accepts(line) || (line === "" && !kept.at(-1))) return;
      if (seen > DOUBTFUL_LINES) sure++;
      if (kept.push(line) > request.lines * 2 + 2) kept = kept.slice(-request.lines - 2);
    });
    if (sure <= request.lines + 1 && bytesRead < most) continue;
    if (kept.at(-1) === "") kept.pop();
    const lines = kept.slice(-request.lines);
    const mayHaveGaps = bytesRead < bytes && sure < lines.length;
    return { lines, bytes, bytesRead, hasMore: kept.length > lines.length, mayHaveGaps };
  }
}

async function play(file: FileHandle, start: number, end: number, emit: (line: string) => void): Promise<void> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const read = async (at: number) =>
    buffer.subarray(0, (await file.read(buffer, 0, Math.min(CHUNK_BYTES, end - at), at)).bytesRead);
  const player = new Player(emit, start > 0 ? (await read(0)).toString() : undefined);
  const decoder = new StringDecoder();
  for (let at = start > 0 ? start + cleanStart(await read(start)) : 0; at < end; ) {
    const chunk = await read(at);
    // A new `script` has emptied the file meanwhile.
    if (chunk.length === 0) break;
    player.write(decoder.write(chunk));
    at += chunk.length;
  }
  player.end();
}

/** The first place that cannot be inside a line, or else inside an escape, or else inside a character. */
function cleanStart(chunk: Buffer): number {
  const places = [chunk.indexOf("\n") + 1 || -1, chunk.indexOf("\r"), chunk.indexOf("\x1b")];
  return places.find((place) => place >= 0) ?? Math.max(chunk.findIndex(isFirstOfCharacter), 0);
}

function isFirstOfCharacter(byte: number): boolean {
  return byte >> 6 !== 0b10;
}

/** Rules and gaps as wide as the window say no more than short ones. */
function withoutFill(line: string): string {
  return line.replace(/([ \u2500-\u259f])\1{40,}/g, (run) => run.slice(0, 40));
}
