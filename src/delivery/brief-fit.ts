/** A part of a brief. Its lines are made only when there is room to try them, since each may read the journal. */
export interface Section {
  heading: string;
  /** The most telling first. */
  lines: Line[];
  /** How many of its lines get in for each of another section's. */
  weight?: number;
}

export interface Line {
  text(): string | Promise<string>;
  /** Where it stands among those that get in, if not where it is listed. */
  place?: number;
}

/** For a heading's count of what is left out. */
const COUNT_CHARACTERS = 30;

/** Takes lines from each section in turn, so that a long one cannot crowd out the others. */
export async function fitInto(lead: string, sections: Section[], characters: number): Promise<string> {
  const parts = sections
    .filter(({ lines }) => lines.length > 0)
    .map((section) => ({ ...section, taken: [] as { text: string; place: number }[] }));
  let room = characters - lead.length - parts.reduce((sum, { heading }) => sum + heading.length + COUNT_CHARACTERS, 0);
  const open = new Set(parts);
  while (open.size > 0) {
    for (const part of open) {
      for (let turn = 0; turn < (part.weight ?? 1) && open.has(part); turn++) {
        const line = part.lines[part.taken.length];
        const text = line && `- ${await line.text()}`;
        if (!text || text.length >= room) open.delete(part);
        else {
          room -= text.length + 1;
          part.taken.push({ text, place: line?.place ?? part.taken.length });
        }
      }
    }
  }
  const texts = parts.map(({ heading, lines, taken }) => {
    const rest = lines.length - taken.length;
    const shown = taken.sort((a, b) => a.place - b.place).map(({ text }) => text);
    return [`${heading}${rest > 0 ? ` (${rest} left out)` : ""}:`, ...shown].join("\n");
  });
  return [lead, ...texts].join("\n\n");
}
