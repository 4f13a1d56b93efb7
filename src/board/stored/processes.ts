import { BAD, count, maybeText, shaped, text, where } from "../../base/shapes.ts";
import type { ProcessId } from "../model/run.ts";

export const pid = where<number>((value) => count(value) !== BAD && value !== 0);
export const processId = shaped<ProcessId>({ pid, pidSpace: text, birth: maybeText });
