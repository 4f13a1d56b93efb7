import { count, oneLine } from "../../base/text.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Diagnosis } from "./doctor.ts";

const INDENT = " ".repeat("warning  ".length);

/** Plain lines that are never cut or wrapped, since a fix is there to be copied. */
export function doctorReply(diagnosis: Diagnosis): Reply {
  const { findings } = diagnosis;
  const lines = findings.flatMap(({ status, host, check, message, fix }) => [
    `${status.padEnd(INDENT.length)}${host ? `${host} ` : ""}${check}: ${oneLine(message)}`,
    ...(fix ? [`${INDENT}Fix: ${fix}`] : []),
  ]);
  const tally = (status: string) => count(findings.filter((finding) => finding.status === status).length, status);
  return { parts: [...lines, "", `${tally("failure")}, ${tally("warning")}.`], json: () => diagnosis };
}
