// One item in words: briefly below its list, or in full on a page of its own. Reading it here acknowledges nothing.

import { count, firstFew, oneLine, shorten } from "../base/text.ts";
import { POST_KINDS, type Post } from "../board/model/post.ts";
import { type Run, tasksOfRun, usageOf } from "../board/model/run.ts";
import type { Task } from "../board/model/task.ts";
import { type Context, callerViewOf } from "../context/context.ts";
import { inProjectOf } from "../context/project-of.ts";
import { requireTask } from "../features/items/find.ts";
import { requireRun } from "../features/items/find-run.ts";
import { postBlocks } from "../features/items/post-replies.ts";
import { requirePost } from "../features/items/posts.ts";
import { worktreeOf } from "../features/items/run-options.ts";
import type { Need } from "../features/needs/needs.ts";
import { messageText, usageText } from "../features/runs/run-replies.ts";
import type { Teammate, Way } from "../features/team/roster.ts";
import { place } from "../replies/cells.ts";
import type { Offer } from "./offers/offer.ts";
import { taskOffers, worktreeOffers } from "./offers/tasks.ts";
import { agentOffers, postOffers, runOffers } from "./offers/team.ts";
import { type Block, bold, facts, type Line, plain, quiet, since } from "./parts/lines.ts";
import type { Target } from "./parts/list.ts";
import type { Survey } from "./survey.ts";
import { contextSpan, runStatus } from "./tables.ts";
import { placeBlocks, taskText } from "./task-detail.ts";

export interface Detail {
  title: Line;
  blocks: Block[];
  offers: Offer[];
  task?: Task;
  /** Its run asks for something. */
  request?: boolean;
  /** Its output follows the blocks. */
  run?: Run;
}

/** With `round`, the task's diff is open. */
export async function detailOf(
  { kind, id, cause }: Target,
  everywhere: Context,
  seen: Survey,
  { isWhole = false, round }: { isWhole?: boolean; round?: number },
): Promise<Detail> {
  if (kind === "agent") return agentDetail(id, seen.team, everywhere);
  if (kind === "run") return runDetail(await requireRun(everywhere, id));
  if (id === "spare")
    return {
      title: [bold("Spare worktrees")],
      blocks: [plain("The next tasks use them.")],
      offers: worktreeOffers(id),
    };
  const context = await inProjectOf(everywhere, id);
  const own = seen.needs.filter(({ item, others }) => item.id === id || others.some((other) => other.id === id));
  const found = round === undefined ? (own.find((need) => need.cause === cause) ?? own[0]) : undefined;
  if (kind === "post") return postDetail(await requirePost(context, id, [...POST_KINDS], "activity"), found, context);

  const task = await requireTask(context, id, callerViewOf(context));
  // Only a need's row stands for all of its tasks.
  const others = found && found.cause === cause && !isWhole ? found.others.map((other) => other.id) : [];
  const shown = { need: found && { ...found, item: task, task }, others, round };
  const { title, blocks } = await taskText(task, shown, context, isWhole);
  if (kind !== "worktree")
    return { title, blocks, task, offers: await taskOffers(task, shown, context), request: Boolean(found?.request) };
  const folder = plain(worktreeOf(task) ?? "Its worktree has been saved and removed.");
  return { title, blocks: [folder, ...blocks], task, offers: worktreeOffers(id) };
}

async function postDetail(post: Post, need: Need | undefined, context: Context): Promise<Detail> {
  const { parts, more } = await postBlocks([post], context);
  const [heading = "", ...lines] = parts.join("\n").split("\n");
  const blocks = lines.map((line) =>
    line.startsWith("> ") ? { text: line.slice(2), margin: quiet("│ ") } : plain(line),
  );
  return {
    title: [bold(heading.replace(/:$/, ""))],
    blocks: [...(need ? placeBlocks(need.place) : []), ...blocks, ...(more ? [quiet(more)] : [])],
    offers: postOffers(post, need !== undefined, context),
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
