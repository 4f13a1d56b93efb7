// The server words an error for the command line. A form has fields in the place of flags.

/** By the name of the field in the request, such as `maxCost`, or by a flag that is spelt otherwise, such as `approve`. */
export type Labels = Record<string, string>;

interface Words {
  message: string;
  next: string;
}

/** Quotes and commands come first, so that what is in them stays as it is. */
const PIECES = /"(?:[^"\\]|\\.)*"|`[^`]*`|(?<![\w-])--([a-z][a-z-]*)|^(\w+)(?:\.\w+)* in the (?:body|query)\b/g;
const FOR_PROGRAMS = /`agentbridge [^`]* --|\/api\/openapi/;

/** Names fields by their labels, and leaves out the advice that the form cannot follow. */
export function inWordsOf({ message, next }: Words, labels: Labels): Words {
  const canFollow = (sentence: string) =>
    !FOR_PROGRAMS.test(sentence) && namesIn(sentence).every((name) => labelOf(name, labels));
  const reword = (text: string) =>
    text.replace(PIECES, (piece, flag?: string, field?: string) => {
      const name = flag ?? field;
      return name === undefined ? piece : `“${labelOf(name, labels) ?? name.replaceAll("-", " ")}”`;
    });
  const advice = next.split(/(?<=\.) (?=[A-Z`])/).filter(canFollow);
  return { message: reword(message), next: reword(advice.join(" ")) };
}

function namesIn(text: string): string[] {
  return [...text.matchAll(PIECES)].flatMap(([, flag, field]) => flag ?? field ?? []);
}

function labelOf(flag: string, labels: Labels): string | undefined {
  const name = flag.replace(/^no-/, "").replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const known = [flag, name, `${name}s`, `${name}Seconds`].find((one) => Object.hasOwn(labels, one));
  return known && labels[known];
}

/** What a form's own controls are called. */
export function labelsIn(form: HTMLElement | null): Labels {
  const controls = [...(form?.querySelectorAll<HTMLInputElement>("[name]") ?? [])];
  return Object.fromEntries(
    controls.map(({ name, labels, ariaLabel }) => [name, labels?.[0]?.textContent ?? ariaLabel ?? name]),
  );
}
