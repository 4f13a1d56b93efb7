import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BridgeError, messageOf, systemCodeOf } from "../board/errors.ts";
import { checkLabel } from "../board/input.ts";
import { sessionsOf } from "../board/presence.ts";
import { readingOf } from "../board/readings.ts";
import type { Situation } from "../board/situation.ts";
import { HUMAN } from "../board/task.ts";
import { oneLine, quoted, shorten } from "../board/text.ts";
import { type Found, lookUp } from "../constitution/look-up.ts";
import type { Section } from "../constitution/outline.ts";
import { hostNamed } from "../hosts/registry.ts";
import { type Constitution, constitutionPlaces, loadConstitution, READ_TAG } from "../settings/constitution-file.ts";
import { packageFile } from "../settings/paths.ts";
import { type Bridge, noteGlance, situationOf } from "./bridge.ts";
import { constitutionFolders, owesReadTag, versionOf, warnIfUnread } from "./enforcement.ts";
import { introductions } from "./introductions.ts";

interface WholeConstitution extends Constitution {
  enforcement: string;
  contents: Section[];
  /** What the reader's first checkpoint has still to carry. */
  tag?: string;
}

const MAX_LISTED = 100;

/** Gives all of it, which is the only thing that counts as reading it. */
export async function readConstitution(bridge: Bridge): Promise<WholeConstitution> {
  const constitution = requireConstitution(bridge);
  if (bridge.caller.actor.name !== HUMAN) await noteReading(bridge, constitution);
  return {
    ...constitution,
    enforcement: bridge.config.constitution.enforcement ?? "soft",
    contents: lookUp(constitution.text).contents,
    tag: owesReadTag(bridge) ? READ_TAG : undefined,
  };
}

export async function findSection(bridge: Bridge, query: string): Promise<Found & { file: string }> {
  checkLabel(query, "section");
  const { file, text } = requireConstitution(bridge);
  const { contents, found } = lookUp(text, query);
  await warnIfUnread(bridge);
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
export function initConstitution(bridge: Bridge): string {
  const files = constitutionPlaces(constitutionFolders(bridge), bridge).map(({ file }) => file);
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

function requireConstitution(bridge: Bridge): Constitution {
  const folders = constitutionFolders(bridge);
  const constitution = loadConstitution(folders, bridge);
  if (constitution) return constitution;
  const places = constitutionPlaces(folders, bridge).map(({ file }) => file);
  const { board, project } = situationOf(bridge);
  const elsewhere = project === null ? [...board.projects.keys()].slice(0, 10) : [];
  throw new BridgeError(
    "NOT_FOUND",
    `There is no constitution at ${places.join(" or ")}.`,
    elsewhere.length > 0
      ? `This is outside any project. Name one, as in \`agentbridge constitution --project ${elsewhere[0]}\`: ${elsewhere.join(", ")}.`
      : "Run `agentbridge constitution --init` to start one, name another project, or set CONSTITUTION_FILE.",
  );
}

async function noteReading(bridge: Bridge, constitution: Constitution): Promise<void> {
  const { file } = constitution;
  const version = await versionOf(constitution);
  const situation = situationOf(bridge);
  const { actor, board, now } = situation;
  const sessions = actor.session === undefined ? possibleSessions(bridge, situation) : [];
  const isKnown = [actor.session, ...sessions, undefined].every((session) =>
    readingOf({ name: actor.name, session }, board, now)?.read.some((old) => old.version === version),
  );
  const event = { type: "constitution.read" as const, file, version, ...(sessions.length > 0 && { sessions }) };
  bridge.receipts.onUnrecorded = (error) => {
    const way = bridge.caller.via === "cli" ? " From a sandbox, use the MCP tool read_constitution." : "";
    bridge.warn(`This reading could not be recorded, and does not count: ${messageOf(error)}${way}`);
  };
  // A session that is new to the board makes it forget its name's reading.
  await noteGlance(bridge, isKnown && introductions(bridge).length === 0 ? [] : [event]);
}

/** The sessions that a call without one may come from. Their hooks would otherwise refuse edits for ever. */
function possibleSessions({ caller }: Bridge, situation: Situation): string[] {
  return sessionsOf(caller.actor.name, situation)
    .filter(
      ({ via, host }) => via === "hook" && (caller.via === "mcp" || caller.host || !hostNamed(host)?.sessionVariable),
    )
    .map(({ id }) => id);
}
