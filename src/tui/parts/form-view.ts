import { firstFew, printable } from "../../base/text.ts";
import { CHROME, type Pane } from "./draw.tsx";
import type { Form, Input } from "./form.ts";
import { bold, flow, graphemes, type Line, padded, plain, quiet, widthOf } from "./lines.ts";
import type { Point } from "./screen.ts";

const MAX_FIELD_ROWS = 6;

/** The caret is counted from the pane's first line of text. */
export function formPane(form: Form, names: string[], width: number, maxHeight: number): Pane & { caret?: Point } {
  const { spec, inputs, focus } = form;
  const text = textLines(form, width - CHROME.columns, maxHeight - CHROME.rows - Math.max(1, inputs.length));
  const room = Math.max(1, maxHeight - CHROME.rows - text.length);
  const indent = Math.min(width >> 2, Math.max(0, ...inputs.map(({ label }) => label.length))) + 2;
  const prompt = form.hasUnreadText ? "Press Enter to read on" : "Press Enter to confirm";
  const lines: Line[] = inputs.length > 0 ? [] : [[plain(`${prompt}, or Esc to leave it.`)]];
  let caret: Point | undefined;
  for (const [index, input] of inputs.entries()) {
    const hasFocus = index === focus;
    const height = hasFocus ? Math.max(1, Math.min(MAX_FIELD_ROWS, room - inputs.length + 1)) : 1;
    const field = fieldLines(input, names, width - CHROME.columns - indent, height);
    if (hasFocus) caret = { row: lines.length + field.caret.row, column: indent + field.caret.column };
    const label = hasFocus ? bold(input.label, "accent") : quiet(input.label);
    lines.push(...field.lines.map((line, row) => [...padded(row === 0 ? label : plain(""), indent), ...line]));
  }
  const top = Math.max(0, (caret?.row ?? 0) - room + 1);
  const shown = [...text, ...lines.slice(top, top + room)];
  return {
    title: [bold(spec.title)],
    note: lines.length > top + room ? `↓ ${lines.length - top - room}` : undefined,
    lines: shown,
    height: shown.length + CHROME.rows,
    isActive: true,
    caret: caret && { ...caret, row: text.length + caret.row - top },
  };
}

/** Also notes how far the text has been shown. */
function textLines(form: Form, width: number, height: number): Line[] {
  if (form.spec.text === undefined || height < 1) return [];
  const lines = flow([plain(form.spec.text)], width);
  const { top } = form.reading;
  form.reading.next = top + height < lines.length ? top + height : Number.POSITIVE_INFINITY;
  return lines.slice(top, top + height);
}

function fieldLines(input: Input, names: string[], width: number, height: number): { lines: Line[]; caret: Point } {
  const { before, after, choices, isName, hint } = input;
  if (choices) {
    const line = choices.map((choice) => (choice === before ? plain(`● ${choice}  `) : quiet(`○ ${choice}  `)));
    const column = line.slice(0, choices.indexOf(before)).reduce((sum, { text }) => sum + text.length, 0);
    return { lines: [line], caret: { row: 0, column } };
  }
  if (before + after === "") {
    const known = isName ? firstFew(names, 6) : "";
    return { lines: [[quiet(hint && known ? `${hint}, or ${known}` : (hint ?? known))]], caret: { row: 0, column: 0 } };
  }
  // Only what can show is laid out, as a paste may have half a megabyte.
  const reach = 2 * width * MAX_FIELD_ROWS;
  const rows = [""];
  let column = 0;
  const write = (text: string) => {
    for (const one of graphemes(printable(text).replaceAll("\t", " "))) {
      if (one === "\n" || column + widthOf(one) >= width) {
        rows.push("");
        column = 0;
      }
      if (one === "\n") continue;
      rows[rows.length - 1] += one;
      column += widthOf(one);
    }
  };
  write(before.slice(Math.max(0, Math.floor(before.length / reach) - 1) * reach));
  const caret = { row: rows.length - 1, column };
  write(after.slice(0, reach));
  const top = Math.max(0, caret.row - height + 1);
  return { lines: rows.slice(top, top + height).map((row) => [plain(row)]), caret: { ...caret, row: caret.row - top } };
}
