// A diff's patch, as the lines of each of its files.
import { parsePatch } from "diff";
import { sectionsByFile } from "../../../base/patch-sections.ts";
import type { Shape } from "../../../results/named.ts";

export interface Line {
  sign: " " | "+" | "-";
  text: string;
  old?: number;
  new?: number;
  /** How many characters the file's earlier lines have. */
  offset: number;
  /** It is the last of its file, and has no line break. */
  isUnended?: boolean;
}

export type ChangedFile = Shape<"Diff">["files"][number] & {
  hunks: Line[][];
  /** Git's line above each hunk. */
  headings: string[];
  /** Git's modes, such as 100755. A file that is added or deleted has only one. */
  modes: { old?: string; new?: string };
  /** Another whenever the file is. Absent if the patch does not have the file. */
  version?: string;
};

export function filesOf({ files, patch }: Pick<Shape<"Diff">, "files" | "patch">): ChangedFile[] {
  const sections = sectionsByFile(patch ?? "");
  let next = 0;
  return files.map((file) => ({ ...file, ...contentOf(file.isTooLarge ? [] : (sections[next++] ?? [])) }));
}

function contentOf(sections: string[]) {
  const parts = sections.map((section) => {
    const start = section.indexOf("\n@@ ") + 1 || section.length;
    return { header: section.slice(0, start), body: section.slice(start) };
  });
  const header = parts.map((part) => part.header).join("");
  const body = parts.map((part) => part.body).join("");
  const field = (pattern: RegExp) => [...header.matchAll(pattern)].at(-1)?.[1];
  const modes = { old: field(/\n(?:old|deleted file) mode (\d+)/g), new: field(/\nnew(?: file)? mode (\d+)/g) };
  const [blob, sameMode] = [field(/\nindex \w+\.\.(\w+)/g), field(/\nindex \S+ (\d+)/g)];
  return {
    hunks: hunksOf(body),
    headings: body.split("\n").filter((line) => line.startsWith("@@ ")),
    modes,
    version: sections.length > 0 ? `${blob} ${modes.new ?? sameMode}` : undefined,
  };
}

function hunksOf(body: string): Line[][] {
  // Where every line ends as on Windows, that is nothing to point out.
  const isCrLf = !/\n[-+ ](?:[^\n]*[^\r\n])?\n(?!\\)/.test(body);
  let offset = 0;
  return (parsePatch(body)[0]?.hunks ?? []).map(({ oldStart, newStart, lines: given }) => {
    const lines: Line[] = [];
    let [inOld, inNew] = [oldStart, newStart];
    for (const [index, raw] of given.entries()) {
      if (raw.startsWith("\\")) continue;
      const sign = raw[0] as Line["sign"];
      const text = raw.slice(1, isCrLf && raw.endsWith("\r") ? -1 : undefined);
      const numbers = { old: sign === "+" ? undefined : inOld++, new: sign === "-" ? undefined : inNew++ };
      lines.push({ sign, text, ...numbers, offset, isUnended: given[index + 1]?.startsWith("\\") });
      offset += text.length;
    }
    return lines;
  });
}
