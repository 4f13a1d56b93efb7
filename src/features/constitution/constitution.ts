import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BridgeError, messageOf, systemCodeOf } from "../../base/errors.ts";
import { checkLabel } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { oneLine, quoted, shorten } from "../../base/text.ts";
import { sessionsOf } from "../../board/model/presence.ts";
import { readingOf } from "../../board/model/readings.ts";
import type { CallerView } from "../../board/model/view.ts";
import { type Found, lookUp } from "../../constitution/look-up.ts";
import type { Section } from "../../constitution/outline.ts";
import { type Context, callerViewOf, noteGlance } from "../../context/context.ts";
import { constitutionFolders, owesReadTag, versionOf, warnIfUnread } from "../../context/enforcement.ts";
import { introductions } from "../../context/introductions.ts";
import { hostNamed } from "../../hosts/registry.ts";
import { type Constitution, constitutionPlaces, loadConstitution, READ_TAG } from "../../settings/constitution-file.ts";
import { packageFile } from "../../settings/paths.ts";

interface WholeConstitution extends Constitution {
  enforcement: string;
  contents: Section[];
  /** What the reader's first checkpoint has still to carry. */
  tag?: string;
}

const MAX_LISTED = 100;

/** Gives all of it, which is the only thing that counts as reading it. */
export async function readConstitution(context: Context): Promise<WholeConstitution> {
  const constitution = requireConstitution(context);
  if (context.caller.actor.name !== HUMAN) await noteReading(context, constitution);
  return {
    ...constitution,
    enforcement: context.config.constitution.enforcement ?? "soft",
    contents: lookUp(constitution.text).contents,
    tag: owesReadTag(context) ? READ_TAG : undefined,
  };
}

export async function findSection(context: Context, query: string): Promise<Found & { file: string }> {
  checkLabel(query, "section");
  const { file, text } = requireConstitution(context);
  const { contents, found } = lookUp(text, query);
  await warnIfUnread(context);
  if (found) return { file, ...found };
  const listed = contents
    .slice(0, MAX_LISTED)
    .map(({ depth, title }) => "  ".repeat(depth + 1) + oneLine(shorten(title, 80)));
  const rest = contents.length > MAX_LISTED ? [`  and ${contents.length - MAX_LISTED} more`] : [];
  const miss = `Nothing in ${file} matches ${quoted(query)}. ${listed.length > 0 ? "Its sections:" : "It has no sections."}`;
  throw new BridgeError(
    "NOT_FOUND",
    [miss, ...listed, ...rest].join("\n"),
    "Give a number, a title or a keyword, or read all of it: `agentbridge constitution`.",
  );
}

/** Writes the template where a constitution is looked for first, and returns that path. */
export function initConstitution(context: Context): string {
  const files = constitutionPlaces(constitutionFolders(context), context).map(({ file }) => file);
  // A new file in an earlier place would hide the one that there is.
  const file = files.find((candidate) => existsSync(candidate)) ?? files[0] ?? "";
  const template = readFileSync(packageFile("templates/CONSTITUTION.md"));
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, template, { flag: "wx" });
  } catch (error) {
    throw systemCodeOf(error) === "EEXIST"
      ? new BridgeError("CONFLICT", `${file} exists already, and was left as it is.`, "Edit it, or move it away first.")
      : new BridgeError(
          "FAILED",
          `${file} cannot be written (${messageOf(error)}).`,
          "Check its folder's permissions.",
        );
  }
  return file;
}

function requireConstitution(context: Context): Constitution {
  const folders = constitutionFolders(context);
  const constitution = loadConstitution(folders, context);
  if (constitution) return constitution;
  const places = constitutionPlaces(folders, context).map(({ file }) => file);
  const { board, project } = callerViewOf(context);
  const elsewhere = project === null ? [...board.projects.keys()].slice(0, 10) : [];
  throw new BridgeError(
    "NOT_FOUND",
    `There is no constitution at ${places.join(" or ")}.`,
    elsewhere.length > 0
      ? `This is outside any project. Name one, as in \`agentbridge constitution --project ${elsewhere[0]}\`: ${elsewhere.join(", ")}.`
      : "Run `agentbridge constitution --init` to start one, name another project, or set CONSTITUTION_FILE.",
  );
}

async function noteReading(context: Context, constitution: Constitution): Promise<void> {
  const { file } = constitution;
  const version = await versionOf(constitution);
  const view = callerViewOf(context);
  const { actor, board, now } = view;
  const sessions = actor.session === undefined ? possibleSessions(context, view) : [];
  const isKnown = [actor.session, ...sessions, undefined].every((session) =>
    readingOf({ name: actor.name, session }, board, now)?.read.some((old) => old.version === version),
  );
  const event = { type: "constitution.read" as const, file, version, ...(sessions.length > 0 && { sessions }) };
  context.receipts.onUnrecorded = (error) => {
    const way = context.caller.via === "cli" ? " From a sandbox, use the MCP tool read_constitution." : "";
    context.warn(`This reading could not be recorded, and does not count: ${messageOf(error)}${way}`);
  };
  // A session that is new to the board makes it forget its name's reading.
  await noteGlance(context, isKnown && introductions(context).length === 0 ? [] : [event]);
}

/** The sessions that a call without one may come from. Their hooks would otherwise refuse edits for ever. */
function possibleSessions({ caller }: Context, view: CallerView): string[] {
  return sessionsOf(caller.actor.name, view)
    .filter(
      ({ via, host }) => via === "hook" && (caller.via === "mcp" || caller.host || !hostNamed(host)?.sessionVariable),
    )
    .map(({ id }) => id);
}
