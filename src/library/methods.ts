// The verbs as the methods of a `Board`. The build makes the package's types from the same list.
import { type Field, fieldsOn } from "../args/fields.ts";
import { ASK_ARGS } from "../features/runs/ask-verbs.ts";
import type { Verb } from "../verbs/verb.ts";

export interface Method {
  name: string;
  verb: Verb;
  /** Its first parameters. */
  words: Field[];
  /** The fields of its last, which is an object. */
  options: Field[];
}

export function methodsOf(verbs: Verb[]): Method[] {
  return verbs.flatMap((verb) => {
    const { library: name, args = {}, words: keys = [] } = verb;
    if (!name) return [];
    const fields = fieldsOn("library", args);
    const words = keys.flatMap((key) => fields.filter((field) => field.key === key));
    return { name, verb, words, options: fields.filter((field) => !words.includes(field)) };
  });
}

/** Those of `ask`, `run`, `fanout` and `race`, whose agent and prompt come first. */
export const RUN_OPTIONS = fieldsOn("library", ASK_ARGS).filter(({ key }) => key !== "agent" && key !== "prompt");
