// A full-screen program never scrolls the terminal: it paints its text again, a few rows higher. What it pushed out is
// in no scrollback, and can only be told from two frames side by side.

interface Movement {
  /** The rows that went out at the top. */
  left?: string[];
  /** The rows that came back in at the top. */
  returned?: string[];
  /** Nothing moved: another page took the place of `left`. */
  isNewPage?: boolean;
}

/** A title or a pinned prompt may stand above the part that scrolls. */
const HEADER_ROWS = 4;
/** One equal row, such as a closing brace, may be chance. */
const MIN_EQUAL_ROWS = 2;
/** Fewer changed rows are a spinner, a clock or typing. */
const MIN_CHANGED_ROWS = 3;
const COMPARED_CHARACTERS = 72;
const BLOCKS = /[\u2580-\u259f]/g;

export function movementBetween(old: string[], fresh: string[]): Movement {
  if (old.filter((text, row) => text !== fresh[row]).length < MIN_EQUAL_ROWS) return {};
  const [before, after] = [old.map(leftPart), fresh.map(leftPart)];
  const { top, shift, equal } = bestShift(before, after);
  if (equal >= MIN_EQUAL_ROWS && shift > 0) return { left: old.slice(top, top + shift) };
  if (equal >= MIN_EQUAL_ROWS && shift < 0) return { returned: fresh.slice(top, top - shift) };

  const page = withoutFoot(before).map(withoutPictures);
  const isChanged = page.map((text, row) => text !== "" && text !== withoutPictures(after[row] ?? ""));
  const changed = isChanged.filter(Boolean).length;
  const first = isChanged.indexOf(true);
  const isFromTop = page.slice(0, first).filter(Boolean).length <= HEADER_ROWS;
  const isMost = changed >= MIN_CHANGED_ROWS && changed * 2 > page.filter(Boolean).length;
  return isFromTop && isMost ? { left: old.slice(first, isChanged.lastIndexOf(true) + 1), isNewPage: true } : {};
}

/** On a screen that is still half empty, an input box and its hints would outnumber the text. They change in place. */
function withoutFoot(rows: string[]): string[] {
  const middle = rows.length >> 1;
  return rows.slice(middle, Math.ceil(rows.length * 0.75)).some(Boolean) ? rows : rows.slice(0, middle);
}

/** A logo that moves does not make the words beside it new. */
export function withoutPictures(text: string): string {
  return text.replace(BLOCKS, " ").trimEnd();
}

/** What tells one row from another. A sidebar or a scrollbar further right stays where it is when the text moves. */
export function leftPart(text: string): string {
  return text.length > COMPARED_CHARACTERS ? text.slice(0, COMPARED_CHARACTERS).trimEnd() : text;
}

/** The shift upwards under which the most rows agree without a break, from the top. No shift wins a tie. */
function bestShift(before: string[], after: string[]): { top: number; shift: number; equal: number } {
  let best = { top: 0, shift: 0, equal: 0 };
  const consider = (top: number, shift: number) => {
    let equal = 0;
    for (let row = top + Math.max(shift, 0); row < before.length && before[row] === after[row - shift]; row++) {
      if (before[row] !== "") equal++;
    }
    if (equal > best.equal) best = { top, shift, equal };
  };
  // A longer shift leaves fewer rows that could agree.
  for (let distance = 0; distance < before.length - best.equal; distance++) {
    for (let top = 0; top <= HEADER_ROWS; top++) {
      consider(top, distance);
      consider(top, -distance);
    }
  }
  return best;
}
