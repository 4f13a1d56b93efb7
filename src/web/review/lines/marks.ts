// What the page and the highlighter say to each other. Only numbers come back, so no grammar can change the code shown.
import type { Line } from "./patch.ts";

export interface Job {
  path: string;
  hunks: Line[][];
}

/** A byte for each character of a file's lines, from each line's `offset` on: an index into `COLOURS`, and `CHANGED`. */
export type Marks = Uint8Array;

export const COLOURS = ["", "comment", "keyword", "string", "number", "name", "type"] as const;
export type Colour = (typeof COLOURS)[number];

/** The character is in a word that the line's counterpart does not have. */
export const CHANGED = 0x80;

/** A longer line was not written by hand. It gets no colours, and the rest of it is shown on request. */
export const MAX_LINE_CHARACTERS = 1000;
