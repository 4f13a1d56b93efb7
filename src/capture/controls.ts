import type { Screen } from "./screen.ts";

const TAB = 8;
const OTHER_SCREEN = ["47", "1047", "1049"];
const AUTOWRAP = "7";
const WHOLE_FRAME = "2026";

/** What control characters and escape sequences do to a screen. Those that change no text are ignored. */
export class Controls {
  /** For a log that no terminal has written, and whose lines end without a carriage return. */
  isPlain = true;
  readonly #screen: Screen;
  #saved = { x: 0, y: 0 };
  /** The program has said that it is painting a frame, and will say when that is done. */
  #isInFrame = false;
  /** The cursor got to its row by number, as in a full-screen program, and not by steps. */
  #isPlaced = false;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  character(character: string): void {
    const screen = this.#screen;
    if (character === "\r" || (character === "\n" && this.isPlain)) screen.x = 0;
    if (character === "\n" || character === "\v" || character === "\f") screen.down();
    else if (character === "\b") screen.moveTo(screen.x - 1, screen.y);
    else if (character === "\t") screen.moveTo(screen.x + TAB - (screen.x % TAB), screen.y);
  }

  /** ESC and one letter. */
  escape(letter: string): void {
    const screen = this.#screen;
    if (letter === "7") this.#saved = { x: screen.x, y: screen.y };
    else if (letter === "8") screen.moveTo(this.#saved.x, this.#saved.y);
    else if (letter === "M") screen.up();
    else if (letter === "c") screen.reset();
    else if (letter === "D" || letter === "E") screen.down();
    if (letter === "E") screen.x = 0;
  }

  /** ESC, `[`, parameters and a letter. */
  sequence(parameters: string, letter: string): void {
    if (letter === "h" || letter === "l") {
      if (parameters[0] === "?") for (const mode of parameters.slice(1).split(";")) this.#setMode(mode, letter === "h");
    } else if (letter !== "m") {
      const numbers = numbersIn(parameters);
      if (numbers) this.#act(letter, numbers[0] ?? 0, numbers[1] ?? 0);
    }
  }

  #act(letter: string, first: number, second: number): void {
    const screen = this.#screen;
    const { x, y, row, columns } = screen;
    const amount = first || 1;
    // biome-ignore format: a table
    switch (letter) {
      case "A": this.#stepUp(x, y - amount); break;
      case "F": this.#stepUp(0, y - amount); break;
      case "B": screen.moveTo(x, y + amount); break;
      case "E": screen.moveTo(0, y + amount); break;
      case "C": screen.moveTo(x + amount, y); break;
      case "D": screen.moveTo(x - amount, y); break;
      case "G": screen.makeRoomFor(amount - 1, y); screen.moveTo(amount - 1, y); break;
      case "H": case "f": this.#place((second || 1) - 1, amount - 1); break;
      case "d": this.#place(Math.min(x, columns - 1), amount - 1); break;
      case "J": this.#eraseScreen(first); break;
      case "K": row.erase(first === 0 ? x : 0, first === 1 ? x + 1 : undefined); break;
      case "X": row.erase(x, x + amount); break;
      case "@": row.shift(x, amount, columns); break;
      case "P": row.shift(x, -amount, columns); break;
      case "L": screen.scrollDown(amount, y); break;
      case "M": screen.deleteRows(amount); break;
      case "S": screen.scrollUp(amount); break;
      case "T": screen.scrollDown(amount); break;
      case "r": screen.setRegion(amount - 1, second || undefined); break;
      case "s": this.escape("7"); break;
      case "u": this.escape("8"); break;
    }
  }

  #stepUp(x: number, y: number): void {
    if (!this.#isPlaced) this.#screen.forgetFrame();
    this.#isPlaced = false;
    this.#screen.moveTo(x, y);
  }

  #place(x: number, y: number): void {
    const screen = this.#screen;
    // A frame is painted from the top down, so going up starts the next one.
    if (y < screen.y && !this.#isInFrame) screen.endFrame();
    this.#isPlaced = true;
    screen.makeRoomFor(x, y);
    screen.moveTo(x, y);
  }

  #eraseScreen(part: number): void {
    const screen = this.#screen;
    const { x, y, row } = screen;
    if (part === 2 || (part === 0 && x === 0 && y === 0 && this.#isPlaced)) screen.clear();
    else if (part === 0) {
      row.erase(x);
      screen.eraseRows(y + 1);
    } else if (part === 1) {
      row.erase(0, x + 1);
      screen.eraseRows(0, y);
    }
  }

  #setMode(mode: string, isOn: boolean): void {
    if (mode === AUTOWRAP) this.#screen.wraps = isOn;
    else if (OTHER_SCREEN.includes(mode)) this.#screen.reset();
    else if (mode === WHOLE_FRAME) {
      this.#isInFrame = isOn;
      this.#screen.endFrame();
    }
  }
}

/** Undefined for a private sequence, which has other signs too. */
function numbersIn(parameters: string): number[] | undefined {
  const numbers = [0, 0];
  for (let at = 0, index = 0; at < parameters.length; at++) {
    const digit = parameters.charCodeAt(at) - 0x30;
    if (parameters[at] === ";") index++;
    else if (digit >= 0 && digit <= 9) numbers[index] = (numbers[index] ?? 0) * 10 + digit;
    else return undefined;
  }
  return numbers;
}
