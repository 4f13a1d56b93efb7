/** A part of a brief. Its lines are made only when there is room to try them, since each may read the journal. */
export interface Section {
  heading: string;
  /** The most telling first. */
  lines: Line[];
  /** How many of its lines get in for each of another section's. */
  weight?: number;
}

export interface Line {
  /** One that `mayGrow` is asked again, with how many more characters there is room for. */
  text(more?: number): string | Promise<string>;
  mayGrow?: boolean;
  /** Where it stands among those that get in, if not where it is listed. */
  place?: number;
}

/** For a heading's count of what is left out. */
const COUNT_CHARACTERS = 30;

/** Takes lines from each section in turn, so that a long one cannot crowd out the others. */
export async function fitInto(lead: string, sections: Section[], characters: number): Promise<string> {
  const parts = sections
    .filter(({ lines }) => lines.length > 0)
    .map((section) => ({ ...section, taken: [] as { line: Line; text: string; place: number }[] }));
  let room = characters - lead.length - parts.reduce((sum, { heading }) => sum + heading.length + COUNT_CHARACTERS, 0);
  const open = new Set(parts);
  while (open.size > 0) {
    for (const part of open) {
      for (let turn = 0; turn < (part.weight ?? 1) && open.has(part); turn++) {
        const line = part.lines[part.taken.length];
        const text = line && `- ${await line.text()}`;
        if (!line || !text || text.length >= room) open.delete(part);
        else {
          room -= text.length + 1;
          part.taken.push({ line, text, place: line.place ?? part.taken.length });
        }
      }
    }
  }
  for (const entry of parts.flatMap(({ taken }) => taken).filter(({ line }) => line.mayGrow)) {
    // Escapes take more room than the characters that they stand for.
    for (let more = room; more > COUNT_CHARACTERS; more = Math.floor(more * 0.8)) {
      const text = `- ${await entry.line.text(more)}`;
      if (text.length - entry.text.length > room) continue;
      room -= text.length - entry.text.length;
      entry.text = text;
      break;
    }
  }
  const texts = parts.map(({ heading, lines, taken }) => {
    const rest = lines.length - taken.length;
    const shown = taken.sort((a, b) => a.place - b.place).map(({ text }) => text);
    return [`${heading}${rest > 0 ? ` (${rest} left out)` : ""}:`, ...shown].join("\n");
  });
  return [lead, ...texts].join("\n\n");
}
