import { appendFileSync, createReadStream, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { lineOf } from "../test/support/journal-lines.js";

/** Writes a scratch board's journal directly, as commands would take hours to. It starts with the project `shop`. */
export class Journal {
  seq = 0;
  id = null;
  unwritten = [];
  /** The time of the next commits, if it is not the present. */
  at;

  constructor(box) {
    this.box = box;
    mkdirSync(box.data, { mode: 0o700 });
    this.commit("claude", { type: "project.added", name: "shop", root: box.project });
  }

  /** `by` is a name or an actor. */
  commit(by, ...events) {
    const prev = this.id;
    const seq = ++this.seq;
    this.id = `c${seq}`;
    const entry = {
      v: 2,
      seq,
      id: this.id,
      prev,
      at: new Date(this.at ?? Date.now()),
      actor: by.name ? by : { name: by },
      events,
    };
    this.unwritten.push(`${lineOf(entry)}\n`);
  }

  async flush() {
    const path = join(this.box.data, "activity.jsonl");
    appendFileSync(path, this.unwritten.join(""));
    const start = statSync(path).size;
    this.unwritten = [];
    // The product itself derives board.json and the archive.
    const { code, stderr } = await this.box.run(["status", "--oneliner"], { env: { AGENTBRIDGE_NOTIFY: "0" } });
    if (code !== 0 || stderr) throw new Error(`The seeded board is not sound: ${stderr}`);
    // It may also commit, as when it first sees the project's folder, and the next entry must follow that.
    for await (const line of createInterface(createReadStream(path, { start })))
      ({ seq: this.seq, id: this.id } = JSON.parse(line));
  }
}
