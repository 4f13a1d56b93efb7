import {
  count,
  maybe,
  maybeCount,
  maybeText,
  maybeTexts,
  maybeTime,
  oneOf,
  onlyTrue,
  type Reader,
  type Shape,
  shaped,
  text,
  time,
} from "../../base/shapes.ts";
import type { Text } from "../../base/text.ts";
import {
  CHECK_RESULTS,
  LAND_MODES,
  LANDING_HOLDS,
  type Landed,
  type Landing,
  type LandingHold,
  type LandingNote,
  type Size,
  type Stint,
} from "../model/landing.ts";
import type { Line } from "../model/task.ts";
import { processId } from "./processes.ts";

export const LANDING_HOLD: Shape<LandingHold> = { reason: oneOf(LANDING_HOLDS), folder: maybeText, branch: maybeText };
export const CHECK = { result: oneOf(CHECK_RESULTS), command: text };
export const line = maybe(
  shaped<Line>({ path: text, number: count, code: text, side: maybe(oneOf(["old"])), round: maybeCount }),
);

export const size = maybe(shaped<Size>({ files: count, added: count, removed: count }));

const PLACE = { folder: text, isAside: onlyTrue };
const landed = maybe(
  shaped<Landed>({ mode: oneOf(["files", "commit", "branch", "in-place"]), commit: maybeText, branch: maybeText }),
);

export const landingNote = shaped<LandingNote>(() => ({
  stint: maybe(shaped(PLACE)),
  isChecked: onlyTrue,
  mending: maybeTexts,
  parcel: maybeText,
  landed,
  isHere: onlyTrue,
  isHandIn: onlyTrue,
  mode: maybe(oneOf(LAND_MODES)),
}));

export function storedLanding(keptText: Reader<Text>): Reader<Landing> {
  return shaped<Landing>(() => ({
    due: onlyTrue,
    driver: maybe(processId),
    stint: maybe(shaped<Stint>({ ...PLACE, since: time, until: maybeTime })),
    ownFiles: maybeTexts,
    othersFiles: maybeTexts,
    warnedOf: maybeTexts,
    isHandedIn: onlyTrue,
    round: maybeCount,
    size,
    isUnlanded: onlyTrue,
    parcel: maybe(keptText),
    check: maybe(shaped(CHECK)),
    failures: maybeCount,
    conflicts: maybeCount,
    mending: maybeTexts,
    behind: maybeText,
    reviewer: maybeText,
    approvedRound: maybeCount,
    hold: maybe(shaped<LandingHold>(LANDING_HOLD)),
    wants: maybe(oneOf(["land", "undo"])),
    isWriting: onlyTrue,
    landed,
  }));
}
