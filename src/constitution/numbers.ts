// How people number the parts of a document: 7.7, §7.7, Article VII, A.1, 第七条.

interface Numbered {
  /** In one spelling, such as `7.7`. */
  number: string;
  /** What follows it. */
  rest: string;
  /** It has a sign or a word before it, so it cannot be an amount. */
  isMarked: boolean;
}

const HAN_DIGITS = "一二三四五六七八九";
const MARK = "§+\\s*|(?:section|sec\\.|article|art\\.|chapter|part|rule|clause|principle|appendix)\\s+";
const PARTS = "(?:\\d+|[IVXL]+|[A-Z])(?:\\.\\d+)*(?:(?<=\\d)[a-z])?";
// The digits must all be taken, or 7.10 would pass for 7.1.
const WESTERN = new RegExp(`^(${MARK})?(${PARTS})(?![a-z\\d%'’]|[.,-]\\d|-[a-z])([.):、]?)`, "i");
const EASTERN = new RegExp(`^(?:[第제]\\s*([\\d.]+|[${HAN_DIGITS}十]+)\\s*[章节節条條조장]|([${HAN_DIGITS}十]+)、)`);
const ROMAN: Record<string, number> = { I: 1, V: 5, X: 10, L: 50 };

/** The number that a title, a clause or a query starts with. */
export function leadingNumber(title: string): Numbered | undefined {
  // An emoji or a bracket may come first.
  const text = title.normalize("NFKC").replace(/^[^\p{L}\p{N}\xa7]+/u, "");
  const restOf = ([match]: RegExpExecArray) => text.slice(match.length).replace(/^[\s.:)\]\p{Pd}]+/u, "");

  const eastern = EASTERN.exec(text);
  if (eastern) return { number: fromHan(eastern[1] ?? eastern[2] ?? ""), rest: restOf(eastern), isMarked: true };
  const western = WESTERN.exec(text);
  if (!western) return undefined;
  const [, mark, parts = "", stop] = western;
  const rest = restOf(western);
  // "A word" and "I agree" start with no number.
  if (!/\d/.test(parts) && !mark && !stop && rest !== "") return undefined;
  const number = parts.toUpperCase().split(".").map(fromRoman).join(".");
  return { number: number.replace(/\b0+(?=\d)/g, ""), rest, isMarked: mark !== undefined };
}

function fromRoman(part: string): string {
  const values = part.split("").map((letter) => ROMAN[letter] ?? Number.NaN);
  const sum = values.reduce((total, value, index) => total + (value < (values[index + 1] ?? 0) ? -value : value), 0);
  return Number.isNaN(sum) ? part : String(sum);
}

function fromHan(numeral: string): string {
  if (/\d/.test(numeral)) return numeral;
  const [ones = 0, tens = 0] = numeral
    .split("十")
    .map((digit) => (digit ? HAN_DIGITS.indexOf(digit) + 1 : 0))
    .reverse();
  return String((numeral.startsWith("十") ? 1 : tens) * 10 + ones);
}
