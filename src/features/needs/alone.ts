// What `agentbridge` says if it is given no command. It is also run just to see that it is there, so it marks nothing as seen.

import { HUMAN } from "../../base/names.ts";
import { commandOf, suggest } from "../../base/suggestion.ts";
import { count, oneLine, quoted, shorten } from "../../base/text.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import { viewInbox } from "../../board/inbox/inbox.ts";
import { wayToSend } from "../../board/tasks/next-step.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { place } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { requestText } from "../../runs/requests/wording.ts";
import { remedyFor } from "../items/forecast.ts";
import { inboxReply, spreadOf } from "../items/list-replies.ts";
import { inbox, openCounts } from "../items/read.ts";
import { curesOf } from "./cures.ts";
import { type Need, needs } from "./needs.ts";
import { needsJson } from "./needs-json.ts";

const MAX_NEEDS = 10;
const MAX_CHARACTERS = 400;
const HELP = "`agentbridge --help` lists the commands.";

export async function aloneReply(context: Context): Promise<Reply> {
  if (context.caller.actor.name === HUMAN) return personsReply(context);
  const looking = { ...context, isReadOnly: true };
  const reply = inboxReply(await inbox(looking, MAX_NEEDS), looking);
  return { ...reply, more: [reply.more ?? [], HELP].flat().join("\n") };
}

/** What needs the person in any project, and how things stand in this one. */
async function personsReply(context: Context): Promise<Reply> {
  const view = callerViewOf(context);
  const everywhere = { ...context, isEverywhere: true };
  const all = (await needs(everywhere)).filter(({ isYours }) => isYours);
  const shown = await Promise.all(all.slice(0, MAX_NEEDS).map((need) => withoutVainWake(need, everywhere)));
  const json = await needsJson(shown, everywhere);
  const named = new Set(all.flatMap(({ item, others }) => [item, ...others].map(({ id }) => id)));
  const news = viewInbox(view, Number.POSITIVE_INFINITY).shown.filter(({ task }) => !named.has(task.id)).length;
  const open = spreadOf(openCounts(context));
  const isConnected = hasAgents(context);
  const isEmpty = all.length + news === 0 && !open;
  const more = [
    all.length > MAX_NEEDS && `${all.length - MAX_NEEDS} more: \`agentbridge tui\`.`,
    open && `Open${place(view.project)}: ${open}. \`agentbridge board\` lists them.`,
    news > 0 && `There is news of ${count(news, "task")}: \`agentbridge inbox\`.`,
    !isConnected && `Setup has not connected your coding agents yet${all.length > 0 ? ": `agentbridge setup`" : ""}.`,
    isEmpty && HELP,
  ];
  return {
    parts: [
      all.length === 0 ? "Nothing needs you." : `${count(all.length, "thing")} need${all.length === 1 ? "s" : ""} you:`,
      ...json.needs.flatMap((need, index) => ["", ...linesOf(need, shown[index]?.request, view.project, context)]),
      ...(all.length > 0 && more.some(Boolean) ? [""] : []),
    ],
    more: more.filter(Boolean).join("\n") || undefined,
    next: !isConnected && all.length === 0 ? suggest("setup") : isEmpty ? wayToSend(HUMAN) : undefined,
    json: () => json,
  };
}

/** Waking is no cure where there is nothing to wake or to launch. */
async function withoutVainWake(need: Need, context: Context): Promise<Need> {
  const { task, waitingFor, actions } = need;
  if (!task || !waitingFor || !actions.includes("wake")) return need;
  const { verb } = await remedyFor(task, waitingFor, context);
  return verb === "wake" ? need : { ...need, actions: actions.filter((action) => action !== "wake") };
}

/** A plugin or an entry in the settings connects an agent without setup. */
function hasAgents({ config, store }: Context): boolean {
  const hasCheckedIn = [...store.state.sessions.values()].some(({ via }) => via !== "cli");
  return Object.keys(config.wired).length + config.agents.size > 0 || hasCheckedIn;
}

function linesOf(need: Shape<"Need">, request: Need["request"], here: string | null, context: Context): string[] {
  const { kind, id, subject, others, project } = need;
  const text = oneLine(need.text);
  const isCut = !request && text.length > MAX_CHARACTERS;
  const words = request ? requestText(request).split("\n") : text ? [`> ${shorten(text, MAX_CHARACTERS)}`] : [];
  const cures = curesOf(need);
  const isWithoutCure = cures.length === 0 && kind !== "window";
  const reading = isCut || isWithoutCure ? [suggest(kind === "stalled" ? "why" : "show", id)] : [];
  const flags = {
    project: context.chosenProject ?? (here !== null && project !== here ? (project ?? undefined) : undefined),
  };
  const commands = [...reading, ...cures].map((step) => commandOf({ ...step, options: { ...step.options, ...flags } }));
  const where = project === here ? "" : place(project);
  const alike = others.length > 0 ? [`The same holds up ${namedTasks(others)}.`] : [];
  return [
    headlineOf(need, `Task ${id} ${quoted(subject, 60)}${where}`, where),
    ...[...words, ...alike, ...commands].map((line) => `  ${line}`),
  ];
}

function headlineOf({ kind, subject, by, hold }: Shape<"Need">, task: string, where: string): string {
  const headlines: Record<Need["kind"], string> = {
    permission: `${task} needs a permission:`,
    window: `${subject}${where}:`,
    question: `${task} has a question from ${by}:`,
    approval: `${task} ${hold ? "is ready to land" : "waits for your review"}:`,
    paused: `${task} is paused:`,
    blocker: `${by} is blocked${where}:`,
    stalled: `${task} stands still:`,
    failure: `${task} has gone wrong:`,
    denied: `${task} was denied something:`,
    task: `${task} is for you, from ${by}:`,
    message: `${by} has sent you a message${where}:`,
  };
  return headlines[kind];
}
