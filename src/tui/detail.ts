// One item in words: briefly below its list, or in full on a page of its own. Reading it here acknowledges nothing.

import { detailText } from "../base/attempt-detail.ts";
import { count, firstFew, oneLine, shorten, type Text } from "../base/text.ts";
import { reviewerOf } from "../board/model/lifecycle.ts";
import { POST_KINDS, type Post } from "../board/model/post.ts";
import { type Run, tasksOfRun, usageOf } from "../board/model/run.ts";
import { type Attempt, isOpen, type Task, type ThreadEntry } from "../board/model/task.ts";
import { type Context, callerViewOf } from "../context/context.ts";
import { inProjectOf } from "../context/project-of.ts";
import { requireTask } from "../features/items/find.ts";
import { requireRun } from "../features/items/find-run.ts";
import { postBlocks } from "../features/items/post-replies.ts";
import { requirePost } from "../features/items/posts.ts";
import { textOf } from "../features/items/read.ts";
import type { Need } from "../features/needs/needs.ts";
import { messageText, usageText } from "../features/runs/run-replies.ts";
import type { Teammate, Way } from "../features/team/roster.ts";
import { place, route } from "../replies/cells.ts";
import { ago, type Block, bold, type Line, plain, quiet, type Span } from "./lines.ts";
import type { Target } from "./list.ts";
import { agentOffers, type Offer, postOffers, runOffers, taskOffers } from "./offers.ts";
import type { Survey } from "./survey.ts";
import { contextSpan, runStatus, STATES } from "./tables.ts";

export interface Detail {
  title: Line;
  blocks: Block[];
  offers: Offer[];
  task?: Task;
  /** Its output follows the blocks. */
  run?: Run;
}

const MAX_TEXT_CHARACTERS = 20_000;
const MAX_ENTRIES = 100;

export async function detailOf({ kind, id }: Target, everywhere: Context, seen: Survey, isWhole: boolean) {
  if (kind === "agent") return agentDetail(id, seen.team, everywhere);
  if (kind === "run") return runDetail(await requireRun(everywhere, id));
  const context = await inProjectOf(everywhere, id);
  const need = seen.needs.find(({ item }) => item.id === id);
  if (kind === "post") return postDetail(await requirePost(context, id, [...POST_KINDS], "activity"), context);
  return taskDetail(await requireTask(context, id, callerViewOf(context)), need, context, isWhole);
}

function facts(...all: (Span | string | false | undefined)[]): Line {
  const spans = all.flatMap((fact) => (fact ? (typeof fact === "string" ? plain(fact) : fact) : []));
  return spans.flatMap((span, index) => (index > 0 ? [quiet(" · "), span] : span));
}

const since = (time: string | number) => (ago(time) === "now" ? "just now" : `${ago(time)} ago`);
const field = (label: string, text: string | undefined): Block[] => (text ? [quiet(`${label}: ${oneLine(text)}`)] : []);

async function taskDetail(task: Task, need: Need | undefined, context: Context, isWhole: boolean): Promise<Detail> {
  const { id, subject, from, createdAt, body, priority, thread = [], attempts = [] } = task;
  const entries: ThreadEntry[] = [{ kind: "task", by: from, at: createdAt, body }, ...thread];
  const said = async ({ kind, by, at, body }: ThreadEntry): Promise<Block[]> => [
    facts(bold(by), quiet(kind), quiet(since(at))),
    ...(body === "" ? [] : [{ text: await limited(body, id, context), margin: quiet("│ ") }]),
  ];
  const blocks: Block[] = [
    facts(
      STATES[task.status],
      route(task) + place(task.project),
      priority !== "normal" && { text: priority, tone: "bad" },
      quiet(`${task.permissions} level`),
    ),
    ...(need && ["stalled", "permission", "denied"].includes(need.kind)
      ? [{ text: await textOf(context, need.text), tone: "bad" } as const]
      : []),
  ];
  const detail = { title: [quiet(`Task ${id} `), bold(oneLine(subject))], offers: taskOffers(task, context), task };
  if (!isWhole) {
    const asked = entries.findLast(({ at, by }) => need?.kind !== "stalled" && at === need?.at && by === need.by);
    const latest = asked ?? entries.findLast((entry) => entry.body !== "");
    for (const entry of new Set([latest, entries[0]])) if (entry?.body) blocks.push([], ...(await said(entry)));
    return { ...detail, blocks };
  }
  blocks.unshift(bold(subject));
  blocks.push(
    ...field("Reviewer", reviewerOf(task)),
    ...field("After", task.after && firstFew(task.after, 20)),
    ...field("Run", task.runId),
    ...field("Files", task.files && firstFew(task.files, 20)),
    ...field("Changed", task.changedFiles && firstFew(task.changedFiles, 20)),
  );
  const hidden = entries.splice(1, Math.max(0, thread.length - MAX_ENTRIES)).length;
  for (const [index, entry] of entries.entries()) {
    if (index === 1 && hidden) blocks.push([], quiet(`${hidden} more: \`agentbridge show ${id} --full\`.`));
    blocks.push([], ...(await said(entry)));
  }
  if (isOpen(task) || attempts.length > 0) blocks.push([], facts(bold("Delivery"), quiet(task.delivery)));
  return { ...detail, title: [bold(`Task ${id}`)], blocks: [...blocks, ...attempts.map(attemptLine)] };
}

function attemptLine({ at, to, channel, outcome, detail }: Attempt): Block {
  const text = `${channel} for ${to}: ${outcome}${detail ? ` (${detailText(detail, 300)})` : ""}`;
  return { text: oneLine(text), tone: outcome === "failed" ? "bad" : undefined, margin: quiet(ago(at).padEnd(5)) };
}

async function limited(text: Text, id: string, context: Context): Promise<string> {
  const whole = (await textOf(context, text)).trimEnd();
  if (whole.length <= MAX_TEXT_CHARACTERS) return whole;
  return `${shorten(whole, MAX_TEXT_CHARACTERS)}\nThe rest: \`agentbridge show ${id} --full\`.`;
}

async function postDetail(post: Post, context: Context): Promise<Detail> {
  const { parts, more } = await postBlocks([post], context);
  const [heading = "", ...lines] = parts.join("\n").split("\n");
  const blocks = lines.map((line) =>
    line.startsWith("> ") ? { text: line.slice(2), margin: quiet("│ ") } : plain(line),
  );
  return {
    title: [bold(heading.replace(/:$/, ""))],
    blocks: more ? [...blocks, quiet(more)] : blocks,
    offers: postOffers(post, context),
  };
}

function runDetail(run: Run): Detail {
  const { id, agent, job, end, project, launched, permissions } = run;
  return {
    title: [quiet(`${id} `), bold(oneLine(job?.subject ?? `Woken for task ${firstFew(tasksOfRun(run), 3)}`))],
    blocks: [
      facts(
        runStatus(run),
        agent + place(project || null),
        quiet(`${launched?.level ?? permissions} level`),
        quiet(end ? `ended ${since(end.at)}` : `started ${since(run.createdAt ?? "")}`),
        usageText(usageOf(run)),
      ),
      ...(end?.error ? [{ text: shorten(messageText(end.error), 300), tone: "bad" } as const] : []),
    ],
    offers: runOffers(run),
    run,
  };
}

const WAYS: Record<Way, string> = {
  hook: "a hook",
  wake: "waking its window",
  launch: "a headless run",
  notification: "a notification",
};

function agentDetail(name: string, team: Teammate[], context: Context): Detail {
  const agent = team.find((one) => one.name === name);
  const ways = agent?.reach.map((way) => WAYS[way]).join(", ");
  const blocks: Block[] = [
    facts(
      agent?.seenAt ? `Last seen ${since(agent.seenAt)}` : agent?.state !== "busy" && "Not seen yet",
      `${count(agent?.waiting ?? 0, "task")} waiting`,
      agent?.coordinates && "coordinator",
    ),
    quiet(ways ? `Reached by ${ways}.` : "Nothing reaches it now, so it has to look by itself."),
    ...(agent?.sessions ?? []).map(({ id, host, project, state, working, context: size }) =>
      facts(
        quiet(`session ${shorten(id, 14)}`),
        `${host ?? "headless"}${place(project)}`,
        state,
        working.length > 0 && `on task ${firstFew(working, 3)}`,
        size && contextSpan(size, context.config.context),
      ),
    ),
  ];
  return { title: [bold(name)], blocks, offers: agentOffers(name, context) };
}
