// What programs write to a terminal, for captures that need no `script`.

/** The first line of a capture by util-linux. */
export function banner({ columns = 80, rows = 24 } = {}) {
  const terminal = `TERM="xterm-256color" TTY="/dev/pts/1" COLUMNS="${columns}" LINES="${rows}"`;
  return `Script started on 2026-01-05 09:00:00+00:00 [${terminal}]\n`;
}

/** It erases itself at the end. */
export function progressBar(label) {
  const frames = Array.from({ length: 11 }, (_, done) => `\r${label} [${"█".repeat(done).padEnd(10)}] ${done * 10}%`);
  return `${frames.join("")}\r\x1b[K`;
}

/** A full-screen program that adds `step` lines a frame, below a title and above a spinner. */
export function fullScreen(lines, { rows = 24, step = 3 } = {}) {
  const frames = [];
  for (let end = step; end < lines.length + step; end += step) {
    const shown = lines.slice(0, end).slice(-(rows - 2));
    frames.push(["My agent", ...shown, ...Array(rows - 2 - shown.length).fill(""), `Working (${end}s)`]);
  }
  return `\x1b[?1049h${painted(frames)}`;
}

/** Paints as Claude Code and Codex do: only the cells that differ, with cursor moves for spaces and newlines. */
export function painted(frames) {
  return frames
    .flatMap((frame, index) => frame.map((text, y) => changes(frames[index - 1]?.[y] ?? "", text, y)))
    .join("");
}

function changes(old, text, y) {
  const moveTo = (x) => `\x1b[${y + 1};${x + 1}H`;
  const isSame = (x) => (old[x] ?? " ") === text[x];
  const cells = [...text].map((cell, x) => (isSame(x) ? "" : `${x === 0 || isSame(x - 1) ? moveTo(x) : ""}${cell}`));
  return cells.join("") + (old.length > text.length ? `${moveTo(text.length)}\x1b[K` : "");
}
