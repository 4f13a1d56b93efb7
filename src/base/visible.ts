/** All that has no shape of its own on a screen, but for the plain space and the newline. */
const INVISIBLE = /[^\S \n]|(?!\n)[\p{C}\p{Default_Ignorable_Code_Point}]/gu;

/** For a text that the person decides on, such as a command. */
export function visible(text: string): string {
  return text.replace(INVISIBLE, escapeOf);
}

export function escapeOf(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16)}}`;
}
