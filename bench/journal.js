import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { lineOf } from "../test/support/journal-lines.js";

/** Writes a scratch board's journal directly, as commands would take hours to. It starts with the project `shop`. */
export class Journal {
  seq = 0;
  unwritten = [];

  constructor(box) {
    this.box = box;
    mkdirSync(box.data, { mode: 0o700 });
    this.commit("claude", { type: "project.added", name: "shop", root: box.project });
  }

  commit(name, ...events) {
    const prev = this.seq === 0 ? null : `c${this.seq}`;
    const seq = ++this.seq;
    const entry = { v: 2, seq, id: `c${seq}`, prev, at: new Date(), actor: { name }, events };
    this.unwritten.push(`${lineOf(entry)}\n`);
  }

  async flush() {
    appendFileSync(join(this.box.data, "activity.jsonl"), this.unwritten.join(""));
    this.unwritten = [];
    // The product itself derives board.json and the archive.
    await this.box.json("status --oneliner");
  }
}
