// One file's part of a patch, as lines that are safe to show.
import { parsePatch } from "diff";
import { printable } from "../../base/text.ts";
import { escapeOf } from "../../base/visible.ts";

export interface CodeLine {
  sign: "+" | "-" | " ";
  /** On the old side for a removed line, and else on the new. */
  number: number;
  text: string;
}

export interface Hunk {
  lines: CodeLine[];
  /** Git's remark that a file has gained or lost the line break at its end. */
  endsUnevenly: boolean;
}

export interface FilePatch {
  hunks: Hunk[];
  /** Such as `old mode 100644`, and a new file's mode if that is not the usual one. */
  modes: string[];
}

export function parseFile(section: string): FilePatch {
  const hunks = parsePatch(section).flatMap((part) => part.hunks);
  // Where only some lines end in a carriage return, that may be the whole change.
  const isWindows = hunks.every(({ lines }) => lines.every((line) => line.endsWith("\r") || line.startsWith("\\")));
  return {
    modes: section.match(/^(old mode|new mode|new file mode(?! 100644)) \d+$/gm) ?? [],
    hunks: hunks.map(({ oldStart, newStart, lines }) => {
      const next = { old: oldStart, new: newStart };
      const code = lines.flatMap((line): CodeLine[] => {
        const sign = line[0];
        if (sign !== "+" && sign !== "-" && sign !== " ") return [];
        const number = sign === "-" ? next.old : next.new;
        if (sign !== "+") next.old++;
        if (sign !== "-") next.new++;
        return [{ sign, number, text: spelledOut(line.slice(1, isWindows ? -1 : undefined)) }];
      });
      return { lines: code, endsUnevenly: code.length < lines.length };
    }),
  };
}

/** A character without a shape could hide what the code does. */
function spelledOut(text: string): string {
  const safe = printable(text.replaceAll("\t", "    "));
  return safe.replace(/\p{Cf}/gu, escapeOf);
}
