import type { Verb } from "../verbs/verb.ts";

/** Agents run these commands all day, so each loads only its own table of verbs. Building them all takes 3 ms. */
export async function everydayVerbs(command = ""): Promise<Verb[] | undefined> {
  if (["send", "claim", "question", "answer", "comment", "review", "done", "fail", "release"].includes(command))
    return (await import("../features/tasks/verbs.ts")).taskVerbs(command);
  if (["inbox", "show", "status"].includes(command)) return (await import("../features/inbox/verbs.ts")).INBOX_VERBS;
  if (["board", "wait"].includes(command))
    return (await import("../features/tasks/reading-verbs.ts")).TASK_READING_VERBS;
  if (["search", "raw-log"].includes(command)) return (await import("../features/history/verbs.ts")).HISTORY_VERBS;
  if (["ask", "run", "dispatch"].includes(command)) return (await import("../features/runs/ask-verbs.ts")).ASK_VERBS;
  return undefined;
}
