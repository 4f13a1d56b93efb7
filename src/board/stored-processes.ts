import type { ProcessId } from "./run.ts";
import { BAD, count, maybeText, shaped, text, where } from "./stored-readers.ts";

export const pid = where<number>((value) => count(value) !== BAD && value !== 0);
export const processId = shaped<ProcessId>({ pid, pidSpace: text, birth: maybeText });
