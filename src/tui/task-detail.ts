// A task in words: briefly below its list, or with its whole history on a page of its own.

import { count, firstFew, oneLine, shorten, type Text } from "../base/text.ts";
import { attemptText } from "../board/inbox/attempt-wording.ts";
import { namedTasks } from "../board/inbox/dependencies.ts";
import { lineText } from "../board/inbox/wording.ts";
import { checkText, landedText, progressText } from "../board/landing/wording.ts";
import { isOnItsWay } from "../board/model/landing.ts";
import { reviewerOf } from "../board/model/lifecycle.ts";
import { type Attempt, isOpen, type Task, type ThreadEntry } from "../board/model/task.ts";
import { roundOf } from "../board/tasks/calls.ts";
import { FORMER_BODY } from "../board/tasks/evolve-edit.ts";
import { type Happening, historyOf } from "../board/tasks/history.ts";
import type { Context } from "../context/context.ts";
import { textOf } from "../features/items/read.ts";
import { requestText } from "../features/items/requests.ts";
import { worktreeOf } from "../features/items/run-options.ts";
import type { Place } from "../features/needs/need.ts";
import { placeFinder } from "../features/needs/places.ts";
import { budgetText } from "../features/pauses/standing.ts";
import { route } from "../replies/cells.ts";
import type { Shown } from "./offers/tasks.ts";
import { ago, type Block, bold, facts, type Line, plain, quiet, since } from "./parts/lines.ts";
import { stateOf } from "./tables.ts";

const MAX_TEXT_CHARACTERS = 20_000;
const MAX_ENTRIES = 100;
/** The text of these needs is in no entry of the thread, or is not its latest. */
const TOLD_APART = ["stalled", "permission", "denied", "paused"];

const field = (label: string, text: string | undefined): Block[] => (text ? [quiet(`${label}: ${oneLine(text)}`)] : []);

export async function taskText(task: Task, { need, others }: Shown, context: Context, isWhole: boolean) {
  const { id, subject, priority, project, attempts = [] } = task;
  const history = historyOf<Text, ThreadEntry>(task);
  const said = async ({ by, at, deed, body, entry }: Happening<Text, ThreadEntry>): Promise<Block[]> => [
    [bold(by), plain(` ${deed}${lineText(entry?.line)}`), quiet(` · ${since(at)}`)],
    ...(body ? [{ text: await limited(body, id, context), margin: quiet("│ ") }] : []),
  ];
  const blocks: Block[] = [
    facts(
      stateOf(task),
      route(task),
      priority !== "normal" && { text: priority, tone: "bad" },
      quiet(`${task.permissions} level`),
    ),
    ...placeBlocks(placeFinder(context.store.state)(project, task)),
    ...codeBlocks(task),
    ...field("Budget", budgetText(task, context)),
    ...(others.length > 0 ? [bold(`The same cause holds up ${namedTasks(others)}.`)] : []),
  ];
  if (need && TOLD_APART.includes(need.kind)) {
    const text = need.request ? requestText(need.request) : await limited(need.text, id, context);
    blocks.push({ text, tone: need.kind === "permission" || need.kind === "paused" ? "attention" : "bad" });
  }
  if (!isWhole) {
    const asked = history.findLast(({ at, by }) => need?.kind !== "stalled" && at === need?.at && by === need.by);
    const latest = asked ?? history.findLast(({ body }) => body);
    // The first entry has the body as it was sent, which an edit may have replaced.
    const present = history.findLast(({ entry }, index) => index === 0 || entry?.kind === FORMER_BODY);
    for (const one of new Set([latest, present])) if (one?.body) blocks.push([], ...(await said(one)));
    return { title: [quiet(`Task ${id} `), bold(oneLine(subject))] as Line, blocks };
  }
  blocks.unshift(bold(subject));
  blocks.push(
    ...field("Reviewer", reviewerOf(task)),
    ...field("After", task.after && firstFew(task.after, 20)),
    ...field("Run", task.runId),
    ...field("Worktree", worktreeOf(task)),
    ...field("Files", task.files && firstFew(task.files, 20)),
    ...field("Changed", task.changedFiles && firstFew(task.changedFiles, 20)),
  );
  const hidden = history.splice(1, Math.max(0, history.length - 1 - MAX_ENTRIES)).length;
  for (const [index, happening] of history.entries()) {
    if (index === 1 && hidden) blocks.push([], quiet(`${hidden} more: \`agentbridge show ${id} --full\`.`));
    blocks.push([], ...(await said(happening)));
  }
  if (isOpen(task) || attempts.length > 0) blocks.push([], facts(bold("Delivery"), quiet(task.delivery)));
  return { title: [bold(`Task ${id}`)], blocks: [...blocks, ...attempts.map(attemptLine)] };
}

/** A workflow's step shows the code of its workflow. */
export function hasCode({ landing, runWorktree, step }: Task): boolean {
  return landing !== undefined || runWorktree !== undefined || step !== undefined;
}

export function placeBlocks({ project, branch, folder }: Place): Block[] {
  const words = [project, branch && `on ${branch}`, folder].filter(Boolean).join(" · ");
  return words ? [quiet(oneLine(words))] : [];
}

function codeBlocks(task: Task): Block[] {
  const { size, check, landed, hold, wants } = task.landing ?? {};
  const line = facts(
    roundOf(task) > 1 && `round ${roundOf(task)}`,
    size && `${count(size.files, "file")} +${size.added} -${size.removed}`,
    check && { text: `${checkText(task)}`, tone: check.result === "passed" ? "good" : "bad" },
  );
  const progress =
    wants === "undo" ? "It is being undone." : isOnItsWay(task) && !hold && progressText(task, undefined);
  return [
    ...(line.length > 0 ? [line] : []),
    ...(progress ? [{ text: progress, tone: "busy" } as const] : []),
    ...field("Landed", landed && !isOpen(task) ? landedText(landed) : undefined),
  ];
}

function attemptLine(attempt: Attempt): Block {
  const { at, outcome } = attempt;
  const text = attemptText(attempt, 300);
  return { text: oneLine(text), tone: outcome === "failed" ? "bad" : undefined, margin: quiet(ago(at).padEnd(5)) };
}

async function limited(text: Text, id: string, context: Context): Promise<string> {
  const whole = (await textOf(context, text)).trimEnd();
  if (whole.length <= MAX_TEXT_CHARACTERS) return whole;
  return `${shorten(whole, MAX_TEXT_CHARACTERS)}\nThe rest: \`agentbridge show ${id} --full\`.`;
}
