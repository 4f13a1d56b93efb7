import { BridgeError, toBridgeError } from "../base/errors.ts";
import { HUMAN } from "../base/names.ts";
import { readingOf } from "../board/model/readings.ts";
import { loadConfig } from "../settings/config.ts";
import {
  type Constitution,
  loadConstitution,
  pleaseRead,
  READ_TAG,
  wantsReadTag,
} from "../settings/constitution-file.ts";
import type { Connection, Context } from "./context.ts";
import { projectAt } from "./locate.ts";

/** Comes before every change that a caller asks for: refuses it under `hard`, and otherwise warns. */
export async function enforceConstitution(context: Context): Promise<void> {
  if (!isConstitutionHard(context)) return warnIfUnread(context);
  const problem = await objection(context);
  if (problem) throw new BridgeError(problem.code, `${problem.message} Nothing was stored.`, problem.next);
}

export async function warnIfUnread(context: Context): Promise<void> {
  const reminder = await constitutionReminder(context);
  if (reminder) context.warn(reminder);
}

/** Our own sentence for a session that has not read the constitution as it now stands. */
export async function constitutionReminder(context: Context, isContextNew = false): Promise<string | undefined> {
  const problem = await objection(context, isContextNew);
  return problem && `${problem.message} ${problem.next}`;
}

/** What `medium` and `hard` have to say against a checkpoint with these tags. */
export async function checkpointFlag(context: Context, tags: string[]): Promise<string | undefined> {
  if (tags.includes(READ_TAG) || !owesReadTag(context)) return undefined;
  try {
    if (!loadConstitution(constitutionFolders(context), context)) return undefined;
  } catch {
    // Nobody can have read it, which the reminder says.
    return undefined;
  }
  return `This is the session's first checkpoint, and it lacks the tag ${READ_TAG}.`;
}

export function owesReadTag({ caller: { actor }, config, store }: Context): boolean {
  return actor.name !== HUMAN && wantsReadTag(config) && !readingOf(actor, store.state, Date.now())?.hasCheckpointed;
}

/** Whether an edit by this caller can ever be refused. A constitution may appear at any time, with a checkout. */
export function isConstitutionHard({ caller, config }: Context): boolean {
  return config.constitution.enforcement === "hard" && caller.actor.name !== HUMAN;
}

/** For a face that has to decide what it offers before it knows its caller. */
export async function isEnforcementHard({ paths }: Connection): Promise<boolean> {
  const config = await loadConfig(paths).catch(() => undefined);
  return config?.constitution.enforcement === "hard";
}

/** Why this caller may not edit files yet, if it may not. */
export async function editRefusal(context: Context): Promise<string | undefined> {
  return isConstitutionHard(context) ? constitutionReminder(context) : undefined;
}

/** The folders in which the caller's constitution is looked for. */
export function constitutionFolders({ location, chosenProject, store }: Context): string[] {
  const here = projectAt(location, store.state);
  const chosen = chosenProject === here?.name ? undefined : store.state.projects.get(chosenProject ?? "");
  if (chosen) return [chosen.root];
  const root = here?.root ?? location.folder;
  return [...new Set([location.repository?.workTree ?? root, root])];
}

/** It only has to tell one wording from the next, and `node:crypto` takes several times as long to load. */
export async function versionOf({ text }: Constitution): Promise<string> {
  const { crc32 } = await import("node:zlib");
  return `${text.length}-${crc32(text).toString(16)}`;
}

/** One that cannot be read counts as unread, or a slip in its path would turn `hard` off. */
async function objection(context: Context, isContextNew = false): Promise<BridgeError | undefined> {
  const { caller, config, store, chosenProject } = context;
  if (caller.actor.name === HUMAN) return undefined;
  let constitution: Constitution | undefined;
  try {
    constitution = loadConstitution(constitutionFolders(context), context);
  } catch (error) {
    return toBridgeError(error);
  }
  if (!constitution) return undefined;

  const { file } = constitution;
  const read = isContextNew ? [] : (readingOf(caller.actor, store.state, Date.now())?.read ?? []);
  const version = read.length > 0 && (await versionOf(constitution));
  if (read.some((earlier) => earlier.version === version)) return undefined;
  const message = read.some((earlier) => earlier.file === file)
    ? "The constitution has changed since you read it."
    : "You have not read this project's constitution.";
  // The shell's dialect adds the flag by itself.
  const flag = chosenProject && caller.via !== "cli" ? ` --project ${chosenProject}` : "";
  const way = caller.via === "hook" ? undefined : `\`agentbridge constitution${flag}\``;
  return new BridgeError("NOT_ALLOWED", message, pleaseRead(config, way));
}
