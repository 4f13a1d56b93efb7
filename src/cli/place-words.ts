// Which argument each word of a command line is.
import type { Verb } from "../verbs/verb.ts";
import { type Command, type Option, shorthandOf, takesRest, wordsOf } from "./commands.ts";
import * as mistake from "./mistakes.ts";

/** An argument as it was typed: a flag has no values. */
export interface Typed {
  option: Option;
  values: string[];
}

export interface Line {
  /** Those after the command and its action. */
  words: string[];
  /** How many of them stood before `--`. */
  beforeDashes: number;
  /** The keys of the arguments that were given by their flags. */
  flagged: string[];
}

export function placeWords({ words, beforeDashes, flagged }: Line, verb: Verb, command: Command): Typed[] {
  const slots = wordsOf(verb);
  const shorthand = shorthandOf(verb);
  const text = shorthand.pop();
  // No id and no name looks like this, so those before it may be left out.
  const sentence = text && isSentence(words.at(-1)) ? words.splice(-1) : [];
  const afterDashes = slots.some((slot) => slot.isAfterDashes) ? words.splice(Math.max(beforeDashes, 0)) : [];
  const typed = slots.flatMap((option): Typed[] => {
    const values = option.isAfterDashes ? afterDashes : words.splice(0, takesRest(option) ? words.length : 1);
    if (values.length === 0 && option.isRequired)
      throw mistake.missing(`<${option.placeholder ?? option.name}>`, verb, command);
    return values.length > 0 ? [{ option, values }] : [];
  });
  for (const option of shorthand) {
    const [word] = words;
    if (word === undefined || option.choices?.includes(word) === false) continue;
    if (!flagged.includes(option.key)) typed.push({ option, values: words.splice(0, 1) });
    else if (option.choices || words.length + sentence.length > 1) throw mistake.givenTwice(word, option, command);
  }

  const [word, ...more] = [...words, ...sentence];
  if (word === undefined) return typed;
  // Where nothing else goes by its place, a single word is as likely meant as an action, as in `log list`.
  const isAlone = verb.name === command.name && slots.length + shorthand.length + sentence.length === 0;
  if (!text || more.length > 0 || isAlone) throw mistake.tooManyWords([word, ...more], verb, command);
  if (flagged.includes(text.key)) throw mistake.givenTwice(word, text, command);
  // `done 12 13` must not finish one task with the other's id for its result.
  if (isIds(word)) throw mistake.idForText(word, text, verb);
  const isStdin = word === "-" && text.kind === "prose";
  return [...typed, { option: isStdin ? { ...text, form: "file", readsStdin: true } : text, values: [word] }];
}

function isSentence(word = ""): boolean {
  return word === "-" || (/\s/.test(word.trim()) && !isIds(word));
}

function isIds(word: string): boolean {
  return /^[\s#]*\d[\d\s,#]*$/.test(word);
}
