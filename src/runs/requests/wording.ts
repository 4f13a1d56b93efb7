// What the person reads of a request. They decide on it, so nothing in it is cut, joined or left invisible.
import { count, quoted } from "../../base/text.ts";
import { visible } from "../../base/visible.ts";
import type { PermissionRequest } from "../../hosts/launch/launcher.ts";
import type { Redactor } from "../../secrets/redactor.ts";
import { MARK } from "../../secrets/shapes.ts";
import type { OpenRequest } from "./files.ts";

export const MAX_SUBJECT_CHARACTERS = 10_000;
const MAX_GIST_CHARACTERS = 160;
const MAX_REASON_CHARACTERS = 400;

/** Undefined if more than plain words would be hidden: an agent could otherwise pass a second command off as a secret. */
export function withoutSecrets(text: string, redactor: Redactor): string | undefined {
  const shown = redactor.without(text);
  const syntaxOf = (some: string) =>
    some
      .replaceAll(MARK, "")
      .replaceAll("..", "^")
      .replace(/[\w+/=.:@%,-]/g, "");
  return syntaxOf(shown) === syntaxOf(text) ? shown : undefined;
}

export function requestText(request: OpenRequest): string {
  const { task, run, agent, subject, cwd, reason, minutes } = request;
  const lines = visible(subject).split("\n");
  const folder = visible(JSON.stringify(cwd));
  return [
    `Task ${task}: ${agent} (${run}) asks to ${deedOf(request)}, in ${folder}:`,
    ...lines.map((line) => `> ${line}`),
    // The start of a long one may have scrolled out of sight.
    ...(subject.length > MAX_GIST_CHARACTERS || lines.length > 1 ? [`That is all of it: ${sizeOf(subject)}.`] : []),
    ...(subject.includes(MARK) ? [`${MARK} stands for a word that looks like a secret.`] : []),
    ...(reason ? [`It says: ${quoted(reason, MAX_REASON_CHARACTERS)}`] : []),
    `Without an answer in ${count(minutes, "minute")}, it is denied.`,
  ].join("\n");
}

/** For one line. It has the whole subject or none of it. */
export function requestGist(request: Pick<PermissionRequest, "kind" | "tool" | "subject">): string {
  const subject = visible(request.subject);
  const fits = subject.length <= MAX_GIST_CHARACTERS && !subject.includes("\n");
  return `${deedOf(request)}${fits ? `: ${subject}` : ` (${sizeOf(request.subject)})`}`;
}

function deedOf({ kind, tool }: Pick<PermissionRequest, "kind" | "tool">): string {
  if (kind === "command") return "run a command";
  return `use the tool ${quoted(tool, 100)}${kind === "path" ? " on a path" : ""}`;
}

function sizeOf(subject: string): string {
  return `${count(subject.split("\n").length, "line")}, ${count(subject.length, "character")}`;
}
