import { MOMENTS } from "../hosts/common/host.ts";
import type { Edit, Purpose } from "../hosts/common/wiring.ts";
import type { Paths } from "../settings/paths.ts";
import type { Syntax } from "./formats/document.ts";
import { TEXT_PATH, withMarkers } from "./formats/prose.ts";
import { type Path, stringsIn, valueAt } from "./formats/tree.ts";
import { namesOfScripts } from "./scripts.ts";

/** A host's edit in the one form that serves every kind of file. */
export interface Entry {
  /** The id of the install that wants it. */
  owner: string;
  purpose: Purpose;
  file: string;
  syntax: Syntax;
  kind: "value" | "item";
  path: Path;
  value: unknown;
  ifAbsent?: boolean;
  since?: string;
  /** Whether a value runs one of setup's own scripts, and so cannot be the user's. */
  isOurs(value: unknown): boolean;
  /** Whether a list's item does this entry's job, perhaps put there by hand. */
  resembles(item: unknown): boolean;
}

export function entryOf(edit: Edit, { id, host }: { id: string; host: string }, paths: Paths): Entry {
  const scripts = namesOfScripts(paths);
  const isOurs = (value: unknown) => stringsIn(value).some((text) => scripts.some((script) => text.includes(script)));
  const hookLine = new RegExp(
    `agentbridge(\\.cjs)?["']? hook ${host}(?![\\w-])|/bin/hook'? ${host} (${MOMENTS.join("|")})\\b`,
  );
  const resembles = (item: unknown) =>
    edit.purpose === "hooks" ? hookLine.test(stringsIn(item).join(" ")) : valueAt(item, ["name"]) === "agentbridge";
  const common = { owner: id, purpose: edit.purpose, file: edit.file, since: edit.since, isOurs, resembles };
  if (edit.kind === "file" || edit.kind === "block") {
    const value = edit.kind === "block" ? withMarkers(edit.text) : edit.text;
    return { ...common, syntax: edit.kind, kind: "value", path: TEXT_PATH, value };
  }
  // Drops the keys that a wiring left undefined.
  const value = JSON.parse(JSON.stringify(edit.value));
  const ifAbsent = edit.kind === "value" && edit.ifAbsent;
  return { ...common, syntax: edit.format, kind: edit.kind, path: edit.path, value, ifAbsent };
}
