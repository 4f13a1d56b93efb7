import {
  type Described,
  id,
  listOf,
  maybe,
  maybeText,
  maybeTexts,
  oneOf,
  shaped,
  text,
  textOrNull,
} from "../../base/shapes.ts";
import { LANDING_TERMS, type LandingTerms } from "./landing.ts";
import { RUN_OPTIONS, type RunOptions } from "./run-options.ts";
import { LEVELS, PRIORITIES } from "./task.ts";

/**
 * What a sender decides. A line here is the field of the task, of `task.sent` and of the export, with its type.
 * Optional fields are left out when empty, since every command parses every open task.
 */
export const DETAILS = {
  subject: text,
  /** Null while anyone may claim it. */
  to: textOrNull,
  project: textOrNull,
  priority: oneOf(PRIORITIES),
  permissions: oneOf(LEVELS),
  files: maybeTexts,
  after: maybe(listOf(id)),
  skill: maybeText,
  /** The task cannot complete without this name's approval. */
  requiredReviewer: maybeText,
  key: maybeText,
  /** The sender's checkout, where that is not the project's root. */
  workTree: maybeText,
  /** The project that the sender was in, where it sent the task to another one. */
  sentFrom: maybeText,
  options: maybe(shaped<RunOptions>(RUN_OPTIONS)),
  land: maybe(shaped<LandingTerms>(LANDING_TERMS)),
};

export interface TaskDetails extends Described<typeof DETAILS> {}
