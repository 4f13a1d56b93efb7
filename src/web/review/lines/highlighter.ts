// A worker, since a grammar's regular expressions can take minutes over code that was made for that.

import type { Job } from "./marks.ts";
import { markSyntax } from "./syntax.ts";
import { markChangedWords } from "./words.ts";

addEventListener("message", ({ data: { path, hunks } }: MessageEvent<Job>) => {
  const last = hunks.at(-1)?.at(-1);
  const marks = new Uint8Array(last ? last.offset + last.text.length : 0);
  for (const lines of hunks) {
    markSyntax(lines, path, marks);
    markChangedWords(lines, marks);
  }
  postMessage(marks);
});
