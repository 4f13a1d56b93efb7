import type { Bridge } from "./bridge.ts";

/** Our own sentence for a session that has not read the constitution as it now stands. */
export async function constitutionReminder(_bridge: Bridge): Promise<string | undefined> {
  return undefined;
}

/** What `medium` and `hard` have to say against a checkpoint with these tags. */
export async function checkpointFlag(_bridge: Bridge, _tags: string[]): Promise<string | undefined> {
  return undefined;
}

/** Whether an edit by this caller can ever be refused, as under `hard` with a constitution in place. */
export function isConstitutionHard(_bridge: Bridge): boolean {
  return false;
}

/** Why this caller may not edit files yet, if it may not. */
export async function editRefusal(_bridge: Bridge): Promise<string | undefined> {
  return undefined;
}
