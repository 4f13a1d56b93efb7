// Maps places in the built bundles back to the source. Reading the maps in each courier would double its cost.
import { readdirSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const WANTED = /src\/((landing|worktree|runs)\/.*)\.ts$/;
/** Shorter than any module that makes a call. */
const STRIDE = 32;

export class Sources {
  #maps = new Map();
  /** For each line of each bundle, the columns at which a source file begins. */
  table = {};

  constructor(dist) {
    for (const bundle of readdirSync(dist).filter((name) => name.endsWith(".js"))) {
      const payload = JSON.parse(gunzipSync(readFileSync(join(dist, "maps", `${bundle}.map.gz`))));
      if (!payload.sources.some((source) => WANTED.test(source))) continue;
      const map = new SourceMap(payload);
      this.#maps.set(bundle, map);
      const lines = readFileSync(join(dist, bundle), "latin1").split("\n");
      this.table[bundle] = lines.map(({ length }, line) => filesOn(map, line, length));
    }
  }

  /** Such as `landing/write:57`. */
  nameOf(place) {
    const [bundle, line, column] = place.split(":");
    const entry = this.#maps.get(bundle).findEntry(Number(line), Number(column));
    return `${fileOf(entry)}:${entry.originalLine + 1}`;
  }
}

function filesOn(map, line, length) {
  const fileAt = (column) => fileOf(map.findEntry(line, column));
  const starts = [[0, fileAt(0)]];
  for (let end = STRIDE; end < length + STRIDE; end += STRIDE) {
    if (fileAt(end) === starts.at(-1)[1]) continue;
    for (let column = end - STRIDE + 1; column <= end; column++)
      if (fileAt(column) !== starts.at(-1)[1]) starts.push([column, fileAt(column)]);
  }
  return starts;
}

function fileOf({ originalSource = "" }) {
  return WANTED.exec(originalSource)?.[1] ?? "";
}
