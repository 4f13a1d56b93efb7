// The person at the keyboard, who edits the very files that tasks land in, and notes which of their lines are there.
import { appendFileSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SHARED } from "./jobs.js";

const now = () => Number(process.hrtime.bigint() / 1000n);

export class Writer {
  /** Each has its `file` and `line`. A save also has the times between its last look and the end of its rename. */
  edits = [];
  /** How the lines of tasks have changed from each look to the next. */
  sights = [];
  #seen = new Map();
  #stamp;

  constructor(root, dice) {
    this.root = root;
    this.dice = dice;
  }

  edit() {
    const file = this.dice.pick(SHARED);
    const line = `person ${this.edits.length}`;
    if (this.dice.below(2) === 0) return this.#save(file, line);
    appendFileSync(join(this.root, file), `${line}\n`);
    this.edits.push({ file, line });
  }

  /** As an editor does, it leaves a file alone that has changed since it was read. */
  #save(file, line) {
    const path = join(this.root, file);
    const draft = `${path}.draft${this.dice.pick(["", "~"])}`;
    const stamp = stampOf(path);
    writeFileSync(draft, readFileSync(path, "utf8").replace("top\n", `top\n${line}\n`), { flush: true });
    const from = now();
    if (stampOf(path) !== stamp) return rmSync(draft);
    renameSync(draft, path);
    this.edits.push({ file, line, from, to: now() });
  }

  look() {
    const stamps = () => SHARED.map((file) => stampOf(join(this.root, file))).join();
    const stamp = stamps();
    if (stamp === this.#stamp) return;
    const lines = new Map();
    for (const file of SHARED)
      for (const line of readFileSync(join(this.root, file), "utf8").match(/^(task|flaw|<<<<<<<).*/gm) ?? [])
        lines.set(`${file} ${line}`, (lines.get(`${file} ${line}`) ?? 0) + 1);
    // The files were not all read at one moment.
    if (stamps() !== stamp) return;
    const changes = [...new Set([...lines.keys(), ...this.#seen.keys()])]
      .filter((key) => lines.get(key) !== this.#seen.get(key))
      .map((key) => [key, lines.get(key) ?? 0]);
    if (changes.length > 0) this.sights.push(changes);
    [this.#seen, this.#stamp] = [lines, stamp];
  }
}

function stampOf(path) {
  const { ino, size, mtimeMs } = statSync(path);
  return [ino, size, mtimeMs].join();
}
