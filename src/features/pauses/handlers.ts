import { suggest } from "../../base/suggestion.ts";
import { firstFew } from "../../base/text.ts";
import { ALL } from "../../board/model/post.ts";
import type { Context } from "../../context/context.ts";
import { dataReply } from "../../replies/reply.ts";
import { type Pauses, pauseOf, readPauses } from "../../settings/pauses.ts";
import { pause, resume } from "./pause.ts";

const MAX_LISTED = 10;

export async function pauseWork(context: Context, request: { agent?: string; now?: boolean }) {
  const { name, pauses, stopped, working } = await pause(context, request);
  const words = name === ALL ? [] : [name];
  const sooner = request.now ? "" : ` To stop that too: \`${["agentbridge pause", ...words, "--now"].join(" ")}\`.`;
  return {
    parts: [
      `${stateText(pauses)} No run is started and no session is woken for what waits.`,
      ...(stopped.length > 0 ? [`Stopped, with the work kept: ${firstFew(stopped, MAX_LISTED)}.`] : []),
      ...(working.length > 0 ? [`Still at work: ${firstFew(working, MAX_LISTED)}.${sooner}`] : []),
      ...(context.store.isShared ? ["The team's other machines are not paused."] : []),
    ],
    next: suggest("resume", words),
    json: () => ({ ...stateJson(pauses), stopped, working }),
  };
}

export async function resumeWork(context: Context, { agent }: { agent?: string }) {
  const { name, pauses, wasPaused } = await resume(context, agent);
  const who = name === ALL ? "Work" : name;
  const lead = wasPaused ? `${who} goes on.` : `${who} was not paused.`;
  return {
    parts: [pauses.size > 0 ? `${lead} ${stateText(pauses)}` : lead],
    next: suggest("status"),
    json: () => ({ ...stateJson(pauses), wasPaused }),
  };
}

export async function showPauses({ paths }: Context) {
  return dataReply(stateJson(readPauses(paths)));
}

function stateJson(pauses: Pauses) {
  const names = [...pauses.keys()];
  return {
    paused: names.filter((name) => pauseOf(name, pauses)),
    except: names.filter((name) => !pauseOf(name, pauses)),
  };
}

export function stateText(pauses: Pauses): string {
  const { paused, except } = stateJson(pauses);
  if (!pauses.has(ALL)) return `${paused.join(", ")} ${paused.length > 1 ? "are" : "is"} paused.`;
  return `All work is paused${except.length > 0 ? `, but for that of ${except.join(", ")}` : ""}.`;
}
