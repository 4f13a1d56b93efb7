import { count, oneLine, quoted, quotedBlock } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { type Capture, type RawLogRequest, readRawLog } from "./raw-log.ts";

/** Hosts cut a longer tool result, and at its end, where the newest lines are. */
const MCP_CHARACTERS = 30_000;

export async function rawLogReply(context: Context, request: RawLogRequest): Promise<Reply> {
  const captures = await readRawLog(context, request);
  const isMcp = context.caller.via !== "cli";
  const room = isMcp ? MCP_CHARACTERS / captures.length : Number.POSITIVE_INFINITY;
  const blocks = captures.map((capture) => {
    const lines = lastThatFit(capture.lines, room);
    const isCut = lines.length < capture.lines.length;
    const notes = [
      isCut ? "No more fit in one reply: give a filter, or one file." : [],
      capture.mayHaveGaps || (!capture.hasMore && capture.bytesRead < capture.bytes) ? reachOf(capture, isMcp) : [],
    ];
    const heading = headingOf({ ...capture, lines, hasMore: capture.hasMore || isCut }, request);
    return [heading, lines.length > 0 ? quotedBlock(lines.join("\n")) : [], ...notes].flat().join("\n");
  });
  return { parts: [blocks.join("\n\n")], json: () => ({ captures }) };
}

function headingOf({ file, modifiedAt, lines, hasMore }: Capture, { filter }: RawLogRequest): string {
  const amount = lines.length === 0 ? "no lines" : `${hasMore ? "the last " : ""}${count(lines.length, "line")}`;
  const written = `${modifiedAt.toISOString().slice(0, 19)}Z`;
  return `${oneLine(file)}, last written ${written}: ${amount}${filter ? ` with ${quoted(filter)}` : ""}.`;
}

function reachOf({ bytes, bytesRead, mayHaveGaps }: Capture, isMcp: boolean): string {
  const megabytes = (amount: number) => `${Number((amount / 1e6).toFixed(1))} MB`;
  const way = isMcp ? "look_back" : "--look-back";
  const gaps = mayHaveGaps ? ", so what a TUI painted earlier may be missing from these lines" : "";
  return `Only the last ${megabytes(bytesRead)} of ${megabytes(bytes)} were read${gaps}. Raise ${way} to go further.`;
}

function lastThatFit(lines: string[], room: number): string[] {
  let used = 0;
  return lines.slice(
    lines.findLastIndex((line) => {
      used += line.length + "> \n".length;
      return used > room;
    }) + 1,
  );
}
