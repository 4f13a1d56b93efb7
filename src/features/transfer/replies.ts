import { suggest } from "../../base/suggestion.ts";
import { count, oneLine } from "../../base/text.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Tally } from "../../transfer/tally.ts";
import type { Exported } from "./export.ts";
import type { Imported } from "./import.ts";

const SOURCES: Record<Imported["format"], string> = {
  agentbridge: "an agentbridge export",
  "agent-bridge-v1": "agent-bridge 1",
  "agent-bridge-v2": "agent-bridge 2",
  beads: "beads",
};
const MAX_NOTES = 20;

export function exportedReply({ file, counts }: Exported): Reply {
  return {
    parts: [`Exported ${totals(counts)} to ${oneLine(file)}.`, ...breakdown(counts)],
    json: () => ({ file, ...counts }),
  };
}

export function importedReply({ format, dryRun, added, skipped, held, ids, notes }: Imported): Reply {
  const parts = [
    `${dryRun ? "Would import" : "Imported"} ${totals(added)} from ${SOURCES[format]}.`,
    ...breakdown(added),
  ];
  if (held > 0) parts.push(`Held back until their dependencies complete: ${count(held, "task")}.`);
  if (skipped.tasks + skipped.posts > 0) {
    parts.push(`Already here: ${count(skipped.tasks, "task")} and ${count(skipped.posts, "post")}.`);
  }
  const [old, here] = ids.find(([old, here]) => old !== here) ?? [];
  if (old !== undefined) {
    const typed = format === "agentbridge" ? `old:${old}` : oneLine(old);
    parts.push(`Tasks get new ids, and their old ones still work: ${typed} is task ${here}.`);
  }
  parts.push(...notes.slice(0, MAX_NOTES));
  if (dryRun) parts.push("Nothing was stored.");
  return {
    parts,
    more:
      notes.length > MAX_NOTES ? `${count(notes.length - MAX_NOTES, "more note")}: see them with --json.` : undefined,
    next: dryRun || added.tasks === 0 ? undefined : suggest("board", [], { all: true }),
    json: () => ({ format, dryRun, ...added, held, skipped, ids: Object.fromEntries(ids), notes }),
  };
}

function totals({ tasks, posts, agents, projects }: Tally): string {
  return `${count(tasks, "task")}, ${count(posts, "post")}, ${count(agents, "agent")} and ${count(projects, "project")}`;
}

function breakdown({ tasks, byStatus, archived, threadEntries, dependencies }: Tally): string[] {
  if (tasks === 0) return [];
  const statuses = Object.entries(byStatus).map(([status, amount]) => `${amount} ${inWords(status)}`);
  return [
    `Tasks: ${statuses.join(", ")}.`,
    `Archived: ${archived}. Thread entries: ${threadEntries}. Dependencies: ${dependencies}.`,
  ];
}
