// Work that is still to be handed out, as a checklist or a list of issues has it.

import { MAX_SUBJECT_CHARACTERS } from "../base/input.ts";
import { shorten } from "../base/text.ts";

export interface Backlog {
  format: "checklist" | "github";
  /** What its file is called in a message. */
  name: string;
  entries: Entry[];
  /** The lines that belong to no entry and are no heading. */
  unread: Unread[];
  notes: string[];
}

export interface Entry {
  /** What the user finds it by, such as `line 12`. */
  label: string;
  /** Its id in the source. An issue's is its link. */
  id: string;
  subject: string;
  body: string;
  /** It is ticked or closed, and becomes no task. */
  isDone: boolean;
  details: Record<string, string>;
}

export interface Unread {
  line: number;
  lastLine: number;
  /** The start of the first line. */
  text: string;
  /** Set if it looks like work to be done. */
  problem?: string;
}

/** A title that is too long for a subject is kept whole in the body. */
export function wordsOf(title: string, body: string): Pick<Entry, "subject" | "body"> {
  if ([...title].length <= MAX_SUBJECT_CHARACTERS) return { subject: title, body };
  return { subject: shorten(title, MAX_SUBJECT_CHARACTERS), body: `${title}\n\n${body}`.trimEnd() };
}
