import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";

const FRAME = /^ +at (?:.* \()?(?:async )?(.+):(\d+):(\d+)\)?$/gm;

/** Held weakly, as a parsed map takes over 10 MB, which a server would otherwise keep for good after one fault. */
const maps = new Map<string, WeakRef<SourceMap>>();

/** Where an error came from, innermost first. A place in a bundle is given as its file and line in the source. */
export function framesOf(error: unknown): string[] {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  return [...stack.matchAll(FRAME)].map(([, file = "", line, column]) => {
    const entry = mapOf(file)?.findEntry(Number(line) - 1, Number(column) - 1);
    if (!entry || !("originalSource" in entry) || !entry.originalSource) return `${file}:${line}:${column}`;
    return `${entry.originalSource.replace(/^(\.\.\/)+/, "")}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
  });
}

/** Only our own, as an error's message may hold anything that looks like a frame. */
function mapOf(bundle: string): SourceMap | undefined {
  const path = join(__dirname, "maps", `${basename(bundle)}.map.gz`);
  const known = maps.get(path)?.deref();
  if (known || !existsSync(path)) return known;
  const map = new SourceMap(JSON.parse(gunzipSync(readFileSync(path)).toString()));
  maps.set(path, new WeakRef(map));
  return map;
}
