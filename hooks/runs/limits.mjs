// What a run below `full` may do in a host that has no sandbox. This runs inside the host, on Node or Bun.
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** What is written there would later run as code, outside these limits. */
const PROTECTED = /^(\.(git|pi|opencode|kilo|kilocode)|(opencode|kilo)\.jsonc?)$/i;
/** Words and quotations in which a shell expands nothing, and which start no second command. */
const PLAIN_ARGUMENTS = /^(?:[\p{L}\p{N} _@+=:,./-]|'[^']*'|"(?:[^"$`\\]|\\\w)*")*(?: 2>&1)?$/u;

/** Why a call is refused, if it is. `paths` are the files that it would change, and `command` is what it would run. */
export function refusalOf({ name, paths = [], command }, { level, cwd, tools, toolPrefixes, commands }) {
  const refusal = (reason) => `Denied at the ${level} level: ${reason}`;
  if (!tools.includes(name) && !toolPrefixes.some((prefix) => name.startsWith(prefix))) {
    return refusal(`the tool ${name} is not allowed.`);
  }
  if (!paths.every((path) => isEditable(path, cwd))) {
    return refusal(`only files in ${cwd} may be changed, and neither git's nor the host's own.`);
  }
  if (command !== undefined && !commands.some((allowed) => isCallOf(allowed, command.trim()))) {
    return refusal(`only these may run, singly and with plain or single-quoted arguments: ${commands.join(", ")}.`);
  }
  return undefined;
}

function isCallOf(allowed, command) {
  return `${command} `.startsWith(`${allowed} `) && PLAIN_ARGUMENTS.test(command.slice(allowed.length));
}

function isEditable(path, cwd) {
  try {
    // A host may expand such a start, or pass `link/..` on to the system, and so reach another file than we check.
    if (/^(~|@|file:)|(^|[/\\])\.\.([/\\]|$)/.test(path)) return false;
    const inner = relative(realpathSync.native(cwd), realPathOf(resolve(cwd, path)));
    return !isAbsolute(inner) && inner.split(sep).every((part) => part !== ".." && !PROTECTED.test(part));
  } catch {
    return false;
  }
}

/** Also for a file that does not exist yet. Throws at a link that leads nowhere. Only `native` spells out `GIT~1`. */
function realPathOf(path) {
  if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  return join(realPathOf(dirname(path)), basename(path));
}
