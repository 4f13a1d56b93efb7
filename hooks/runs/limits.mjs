// What a run below `full` may do in a host that has no sandbox. This runs inside the host, on Node or Bun.
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { ask } from "./channel.mjs";

/** What is written there would later run as code, outside these limits. */
const PROTECTED = /^(\.(git|pi|opencode|kilo|kilocode|qwen)|(opencode|kilo)\.jsonc?)$/i;
/** Words and quotations in which a shell expands nothing, and which start no second command. */
const PLAIN_ARGUMENTS = /^(?:[\p{L}\p{N} _@+=:,./-]|'[^']*'|"(?:[^"$`\\]|\\\w)*")*(?: 2>&1)?$/u;

/**
 * Why a call is refused, once the person has been asked where that could help. `paths` are the files that it would
 * change, and `reads` those that it would read. `command` is what it would run, in `folder`. `needsConsent` is set if
 * the host's own rules would ask. `input` is the host's own, in which a check is swapped for the same in a sandbox.
 */
export async function refusalAfterAsking(call, limits, channel) {
  if (call.paths?.some((path) => isInOriginal(path, limits)))
    return `Denied at the ${limits.level} level: that file is in the person's checkout. Yours is in ${limits.cwd}.`;
  const refusal = refusalOf(call, limits);
  const request = refusal && requestOf(call, limits);
  if (!request) return refusal;
  const answer = await ask(channel, { type: "permission", ...request });
  if (!answer) return refusal;
  if (answer.isAllowed !== true) return `Denied at the edit level, after asking: ${answer.message}`;
  if (answer.instead) call.input.command = answer.instead;
  // A link may have been turned elsewhere while the person decided.
  return requestOf(call, limits)?.subject === request.subject ? undefined : refusal;
}

/** Why the level itself does not allow a call, if it does not. */
export function refusalOf({ name, paths = [], command, needsConsent }, limits) {
  const { level, cwd, commands } = limits;
  const refusal = (reason) => `Denied at the ${level} level: ${reason}`;
  if (!isOffered(name, limits)) return refusal(`the tool ${name} is not allowed.`);
  if (!paths.every((path) => isEditable(path, cwd))) {
    const others = "To ask for another, give its absolute path.";
    return refusal(`only files in ${cwd} may be changed, and neither git's nor the host's own. ${others}`);
  }
  if (command !== undefined && !isListed(command, limits)) {
    return refusal(`only these may run, singly and with plain or single-quoted arguments: ${commands.join(", ")}.`);
  }
  return needsConsent ? refusal("that path needs the user's consent. To ask for it, give it in full.") : undefined;
}

/** For a host that reads anywhere unasked. `path` is a file to read, or a folder to search. */
export function refusalToRead(path, { level, cwd, secretFiles }) {
  const target = targetOf(path, cwd);
  if (!target) return `Denied at the ${level} level: that path could mean another file. Give it in full.`;
  const isSecret = secretFiles.some((file) => (file + sep).startsWith(join(target, sep)));
  return isSecret ? `Denied at the ${level} level: that would read the token of agentbridge's server.` : undefined;
}

export function isListed(command, { commands }) {
  const line = command.trim();
  return commands.some((allowed) => startsWith(allowed, line) && PLAIN_ARGUMENTS.test(line.slice(allowed.length)));
}

/** What the person would be shown. There is nothing if no answer could be given for exactly that call. */
function requestOf({ name: tool, paths = [], reads = [], command, folder = ".", reason }, limits) {
  const { level, cwd, commands } = limits;
  if (level !== "edit" || !isOffered(tool, limits)) return undefined;
  if (command === undefined) {
    const targets = [...paths, ...reads].map((path) => targetOf(path, cwd));
    return targets.includes(undefined) ? undefined : { tool, kind: "path", subject: targets.join("\n") };
  }
  // A report to the board must not wait for the person, when the agent need only quote it otherwise.
  const isForBoard = commands.some((allowed) => allowed.startsWith("agentbridge ") && startsWith(allowed, command));
  return isForBoard ? undefined : { tool, kind: "command", subject: command, cwd: resolve(cwd, folder), reason };
}

function isOffered(name, { tools, toolPrefixes }) {
  return tools.includes(name) || toolPrefixes.some((prefix) => name.startsWith(prefix));
}

function startsWith(allowed, command) {
  return `${command} `.startsWith(`${allowed} `);
}

/** No answer of the person's would get such an edit past our check before each edit. */
function isInOriginal(path, { cwd, original }) {
  const [target, root] = original ? [targetOf(path, cwd), targetOf(original, cwd)] : [];
  return Boolean(target && root) && target.startsWith(root + sep) && !isEditable(path, cwd);
}

function isEditable(path, cwd) {
  const target = targetOf(path, cwd);
  if (!target) return false;
  const inner = relative(realpathSync.native(cwd), target);
  return !isAbsolute(inner) && inner.split(sep).every((part) => part !== ".." && !PROTECTED.test(part));
}

/** The file that a path leads to, if there is no doubt about it. */
function targetOf(path, cwd) {
  try {
    // A host may expand such a start, or pass `link/..` on to the system, and so reach another file than we check.
    if (/^(~|@|file:)|\n/.test(path)) return undefined;
    const target = realPathOf(resolve(cwd, path));
    return target === realPathOf(isAbsolute(path) ? path : `${cwd}${sep}${path}`) ? target : undefined;
  } catch {
    return undefined;
  }
}

/** Also for a file that does not exist yet. Throws at a link that leads nowhere. Only `native` spells out `GIT~1`. */
export function realPathOf(path) {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  return join(realPathOf(dirname(path)), basename(path));
}
