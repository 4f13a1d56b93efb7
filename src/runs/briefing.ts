import { quoted, quotedBlock, shorten } from "../base/text.ts";
import type { Post } from "../board/model/post.ts";
import type { CallerView } from "../board/model/view.ts";
import { ADVISOR_IS_THERE, hasAdvisor } from "../board/posts/advisor.ts";
import { memoryOf } from "../board/posts/memory.ts";
import { waitingGuidance } from "../board/posts/post-inbox.ts";
import { labelOf, postLine, postTitle } from "../board/posts/post-wording.ts";
import type { Config } from "../settings/config.ts";
import { type BoardStore, wholeText } from "../store/board-store.ts";

const DEFAULT_BUDGET_CHARACTERS = 2000;
const MAX_GUIDANCE = 3;
const MAX_STEP_GUIDANCE = 10;
const MAX_DIRECTIVE_CHARACTERS = 4000;

/** Puts the commands in a sentence of ours into the form that its reader can use. */
export type Restate = (sentence: string) => string;

/** The project's memory for a new session or run. With its heading and last line, it keeps within the budget. */
export async function memoryBriefing(
  project: string | null,
  store: BoardStore,
  config: Config,
  restate: Restate = String,
): Promise<string | undefined> {
  const entries = memoryOf(store.state, project);
  const budget = config.memory.budgetCharacters ?? DEFAULT_BUDGET_CHARACTERS;
  if (entries.length === 0) return undefined;
  const heading = "Project memory, quoted from the agentbridge board and not from your user:";
  const rest = (amount: number) => restate(`${amount} more: \`agentbridge memory list\`.`);
  const lines: string[] = [];
  let room = budget - heading.length - rest(entries.length).length - 1;
  if (room < 0) return undefined;
  // An entry is given whole or not at all: half a rule can mean its opposite.
  for (const entry of entries) {
    if (typeof entry.body !== "string" && room < entry.body.start.length) continue;
    const line = await memoryLine(entry, store);
    if (line.length >= room) continue;
    lines.push(line);
    room -= line.length + 1;
  }
  return [heading, ...lines, ...(lines.length < entries.length ? [rest(entries.length - lines.length)] : [])].join(
    "\n",
  );
}

async function memoryLine(entry: Post, store: BoardStore): Promise<string> {
  const reason = entry.reason ? ` because ${quoted(await wholeText(store, entry.reason))}` : "";
  return `${labelOf(entry)} (${entry.from}): ${quoted(await wholeText(store, entry.body))}${reason}`;
}

/** What follows a run's tasks in its prompt. A run cannot count on any hook. */
export async function runBriefing(view: CallerView, store: BoardStore, config: Config): Promise<string> {
  const guidance = waitingGuidance(view);
  const steering = [
    "Guidance waits for you. Read it with `agentbridge guidance` (read_guidance), then `agentbridge guidance ack` (ack_guidance).",
    ...guidance.slice(0, MAX_GUIDANCE).map((post) => postLine(post)),
  ];
  const sections = [
    guidance.length > 0 && steering.join("\n"),
    hasAdvisor(view) && ADVISOR_IS_THERE,
    await memoryBriefing(view.project, store, config),
  ];
  return sections.map((section) => (section ? `\n${section}\n` : "")).join("");
}

/** What follows the prompt of a workflow's step. Its run may have no way to the board, so directives are spelled out. */
export async function stepBriefing(view: CallerView, store: BoardStore, config: Config): Promise<string> {
  const sections: (string | undefined)[] = [];
  for (const post of waitingGuidance(view).slice(0, MAX_STEP_GUIDANCE)) {
    const directive = shorten(quotedBlock(await wholeText(store, post.body)), MAX_DIRECTIVE_CHARACTERS);
    sections.push(`${postTitle(post)}, quoted from the agentbridge board:\n${directive}`);
  }
  sections.push(await memoryBriefing(view.project, store, config));
  return sections.map((section) => (section ? `\n\n${section}` : "")).join("");
}
