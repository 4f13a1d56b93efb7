// A change in a form that another machine can take: git's pack of the changed files, before and after.
import { BridgeError } from "../../base/errors.ts";
import { isObjectId } from "../head.ts";
import { editsBetween, reversed, withEdits } from "./edits.ts";
import type { Change } from "./merge.ts";
import type { Trees } from "./store.ts";

/** As base64, this stays below the limit of a text in the journal. */
export const MAX_PARCEL_KIB = 360;

/** Undefined if it is over the limit. */
export async function pack(trees: Trees, change: Change): Promise<string | undefined> {
  const edits = await editsBetween(trees, change.base, change.tree);
  const sides = await Promise.all([reversed(edits), edits].map((side) => withEdits(trees, undefined, side)));
  const cutAt = MAX_PARCEL_KIB * 1024 + 1;
  const args = ["-c", "pack.compression=9", "pack-objects", "-q", "--revs", "--stdout", "--no-reuse-object"];
  const packed = await trees.git(args, { input: `${sides.join("\n")}\n`, cutAt });
  return packed.length < cutAt ? [...sides, Buffer.from(packed, "latin1").toString("base64")].join(" ") : undefined;
}

/** Its trees hold the changed files alone. It comes from the journal, so git checks every object and name in it. */
export async function unpack(trees: Trees, parcel: string): Promise<Change> {
  const [base, tree, packed = ""] = parcel.split(" ");
  if (!isObjectId(base) || !isObjectId(tree))
    throw new BridgeError("FAILED", "The change that came with the task is damaged.", "Have it handed in again.");
  await trees.git(["unpack-objects", "-q", "--strict"], { input: Buffer.from(packed, "base64").toString("latin1") });
  return { base, tree };
}

/** The same change, between whole trees that are otherwise like this one. */
export async function laidOver(trees: Trees, { base, tree }: Change, whole: string): Promise<Change> {
  const edits = await editsBetween(trees, base, tree);
  const before = await withEdits(trees, whole, reversed(edits));
  return { base: before, tree: await withEdits(trees, before, edits) };
}
