import { BridgeError, isBridgeError, messageOf } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { type Context, readOnly } from "../../context/context.ts";
import { refuseAgents } from "../../context/own-terminal.ts";
import { hooksFolder } from "../../delivery/event-hooks/backlog.ts";
import { scratchFolder } from "../../runs/process/scratch-files.ts";
import { rememberedFolder } from "../../runs/rights/remembered.ts";
import { MAX_NEEDLE_CHARACTERS, MIN_NEEDLE_CHARACTERS, Needle } from "../../secrets/needle.ts";
import { openStore } from "../../store/board-store.ts";
import { eraseFromFile, filesBelow, setAsideIn, Tally } from "../../store/erase/files.ts";
import { eraseFromBoard } from "../../store/erase-board.ts";
import { eraseFromCopies } from "../../workflows/erase.ts";

export interface Redaction {
  files: { path: string; places: number }[];
  /** The fields in which the text stays, because the board depends on them. `""` is any part of the JSON itself. */
  keptIn: string[];
  failures: { path: string; cause: string }[];
  /** The team's server keeps every commit as it was made. */
  isShared: boolean;
  /** Those that are still at work, and may print the text again. */
  runs: string[];
}

/** Erases a text from every file of ours. The text is never stored, and is in no result or error. */
export async function redact(context: Context, text: string): Promise<Redaction> {
  const { store, paths, caller } = context;
  if (context.isReadOnly) throw readOnly();
  if (caller.actor.name !== HUMAN)
    throw new BridgeError("NOT_ALLOWED", "Only the person may erase a text.", "Ask the person to run this.");
  refuseAgents(context, "what the journal has stored");
  const needle = new Needle(checkLength(text));
  const tally = new Tally();
  const erasing = { actor: caller.actor, tally };

  if (store.hasFolder()) {
    await eraseFromBoard(store, needle, erasing).catch((error) => {
      if (isBridgeError(error)) throw error;
      const message = `The text is not erased everywhere yet (${messageOf(error)}). The board is whole.`;
      throw new BridgeError("STORE_UNAVAILABLE", message, `Check that ${paths.data} can be written, and repeat this.`);
    });
  }
  for (const folder of store.hasFolder() ? setAsideIn(paths.data) : []) {
    const aside = openStore(folder, context.warn);
    await eraseFromBoard(aside, needle, erasing).catch((error) => tally.fail(folder, error));
  }
  eraseFromCopies(paths, needle, tally);
  for (const path of [hooksFolder(paths), scratchFolder(paths, ""), rememberedFolder(paths)].flatMap((folder) =>
    filesBelow(folder, tally),
  ))
    tally.attempt(path, () => eraseFromFile(path, needle, tally));

  return {
    files: [...tally.erased].map(([path, places]) => ({ path, places })),
    keptIn: [...tally.kept].sort(),
    failures: [...tally.failures].map(([path, cause]) => ({ path, cause })),
    isShared: store.isShared,
    runs: [...store.state.runs.values()].filter(({ end }) => !end).map(({ id }) => id),
  };
}

function checkLength(text: string): string {
  const { length } = [...text.trim()];
  if (length >= MIN_NEEDLE_CHARACTERS && length <= MAX_NEEDLE_CHARACTERS) return text;
  throw badInput(
    `The text has ${length} characters, and must have ${MIN_NEEDLE_CHARACTERS} to ${MAX_NEEDLE_CHARACTERS.toLocaleString("en")}.`,
    length < MIN_NEEDLE_CHARACTERS
      ? "Give it with the words that stand around it, so that nothing else is erased."
      : "Erase it in several parts.",
  );
}
