import { createHash } from "node:crypto";
import { diffLines } from "diff";
import { splice } from "./formats/lines.ts";
import type { FileRecord } from "./receipts.ts";

type Layout = FileRecord["layout"];

/**
 * What taking our entries out does not bring back, such as the space in `{ }` or the quotes of a replaced value. Keeping
 * only this, and no copy of the file, keeps the user's secrets out of the receipts.
 */
export function layoutBetween(bare: string, original: string): Layout {
  if (bare === original) return undefined;
  const splices: NonNullable<Layout>["splices"] = [];
  let start = 0;
  let old = "";
  let text = "";
  for (const { value, added, removed } of [...diffLines(bare, original), { value: "", added: false, removed: false }]) {
    if (added) text += value;
    else if (removed) old += value;
    else {
      if (old !== text) splices.push(narrowed(start, old, text));
      start += old.length + value.length;
      old = text = "";
    }
  }
  return { hash: hashOf(bare), splices };
}

/** Applies only while the rest of the file is as setup found it. */
export function withLayout(bare: string, layout: Layout): string {
  if (layout?.hash !== hashOf(bare)) return bare;
  return layout.splices.reduceRight((text, change) => splice(text, change, change.text), bare);
}

function narrowed(start: number, old: string, text: string) {
  const most = Math.min(old.length, text.length);
  let head = 0;
  let tail = 0;
  while (head < most && old[head] === text[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { start: start + head, end: start + old.length - tail, text: text.slice(head, text.length - tail) };
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
