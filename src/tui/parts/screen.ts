// The terminal while the board has it. ink's own writer erases the scrollback for each full-screen frame, and shows
// nothing where CI is set, so ink only lays frames out.
import { writeSync } from "node:fs";
import { type Key, readKeys } from "./keys.ts";

const csi = (...codes: string[]) => codes.map((code) => `\u001b[${code}`).join("");
/** The alternate screen, marked pastes, and no wrapping even where the terminal thinks an emoji wider than we do. */
const TAKE = csi("?1049h", "?2004h", "?7l", "?25l");
const GIVE_BACK = csi("0m", "?25h", "?7h", "?2004l", "?1049l");
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export interface Size {
  columns: number;
  rows: number;
}

/** From 0. */
export interface Point {
  column: number;
  row: number;
}

interface Listeners {
  onKeys(keys: Key[]): void;
  onResize(): void;
  /** The terminal has gone. */
  onEnd(): void;
}

export class Screen {
  #shown: string[] = [];
  #isOpen = false;

  get size(): Size {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  open({ onKeys, onResize, onEnd }: Listeners): void {
    const { stdin, stdout } = process;
    this.#isOpen = true;
    // This also runs before Node prints a crash, which would otherwise vanish with the alternate screen.
    process.once("exit", () => this.close());
    for (const signal of SIGNALS) {
      process.once(signal, () => {
        this.close();
        process.kill(process.pid, signal);
      });
    }
    stdin.on("end", onEnd).on("error", onEnd).setRawMode(true);
    stdout.on("error", onEnd).on("resize", () => {
      this.forget();
      onResize();
    });
    stdout.write(TAKE);
    readKeys(stdin, onKeys);
  }

  /** Writes the lines that have changed. */
  paint(lines: string[], caret?: Point): void {
    if (!this.#isOpen) return;
    const changes = Array.from({ length: this.size.rows }, (_, row) => {
      const line = lines[row] ?? "";
      if (line === this.#shown[row]) return "";
      this.#shown[row] = line;
      return csi(`${row + 1};1H`, "0m", "2K") + line;
    });
    // An input method shows its candidates at the terminal's own cursor.
    const cursor = caret ? csi(`${caret.row + 1};${caret.column + 1}H`, "?25h") : "";
    process.stdout.write(csi("?2026h", "?25l") + changes.join("") + cursor + csi("?2026l"));
  }

  /** The next frame is written whole. */
  forget(): void {
    this.#shown = [];
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    try {
      process.stdin.setRawMode(false).pause();
      writeSync(1, GIVE_BACK);
    } catch {
      // There is no terminal left to give back.
    }
  }
}
