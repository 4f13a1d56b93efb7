import { count, firstFew, oneLine } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { type Redaction, redact } from "./redact.ts";

const MAX_FILES = 20;

function redactionReply(redaction: Redaction): Reply {
  const { files, keptIn, failures, isShared, runs } = redaction;
  const places = files.reduce((sum, file) => sum + file.places, 0);
  const patches = files.filter(({ path }) => path.endsWith(".patch"));
  const fields = keptIn.map((field) => (field ? oneLine(field) : "the JSON itself"));
  const none =
    keptIn.length + failures.length > 0 ? "Nothing was erased." : "The text is not on the board or in its logs.";
  const lines = [
    places === 0 ? none : `Erased ${count(places, "place")} in ${count(files.length, "file")}:`,
    files.slice(0, MAX_FILES).map(({ path }) => `  ${oneLine(path)}`),
    files.length > MAX_FILES ? `  and ${files.length - MAX_FILES} more` : [],
    failures.map(({ path, cause }) => `Not erased from ${oneLine(path)}: ${oneLine(cause)}`),
    fields.length > 0
      ? `It stays where the board depends on it, as a name, an id or a path: in ${firstFew(fields, 10)}.`
      : [],
    patches.map(({ path }) => `${oneLine(path)} is no longer exact. The run's worktree is unchanged.`),
    runs.length > 0 ? `Still at work, and may print it again: ${firstFew(runs, 10)}. Repeat this afterwards.` : [],
    isShared
      ? "Each machine of the team erases it as it catches up or joins. The NATS server still holds the original messages, which anyone with its login can read, until its stream is deleted."
      : [],
    "Snapshots and their messages, worktrees and exports were not searched.",
    places > 0 ? "Agents, and so their providers, may have read it. If it is a key, replace it." : [],
  ];
  return { parts: [lines.flat().join("\n")], isFailure: failures.length > 0, json: () => redaction };
}

export async function eraseText(context: Context, { text }: { text: string }): Promise<Reply> {
  const redaction = await redact(context, text);
  return { ...redactionReply(redaction), isFailure: redaction.failures.length > 0 };
}
