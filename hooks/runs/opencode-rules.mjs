// The permissions of a run of OpenCode or Kilo below `full`. A headless host rejects its own questions and then ends
// the run. So at `edit` it is told to allow what it would ask about, and the plugin asks before the call.
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { isListed, realPathOf } from "./limits.mjs";

/** The permissions whose questions the plugin can put in the host's place. */
const ASKED = ["read", "edit", "bash", "external_directory"];
/** The commands whose arguments the host takes for paths. */
const FILE_COMMAND =
  /^(cd|chdir|pushd|rm|cp|mv|mkdir|touch|chmod|chown|cat|copy|del|dir|erase|md|move|rd|ren|rename|rmdir|type|\w+-(item|content|location))$/i;
/** Kilo asks about its own settings whatever a rule says. */
const KILO_SETTINGS = {
  edit: ["AGENTS.md", "kilo.json", "kilo.jsonc", "opencode.json", "opencode.jsonc", "*.kilo/*", "*.kilocode/*"],
  external_directory: [join(xdg("CONFIG_HOME", ".config"), "kilo", "*"), "~/.kilo/*", "~/.kilocode/*"],
};

/** A table of patterns and actions for each of the run's permissions. The last rule that matches wins. */
export function rulesOf(users, { permissions, limits, isKilo }) {
  const otherwise = users["*"] === "deny" ? "deny" : undefined;
  return Object.fromEntries(
    permissions.map((name) => {
      const rules = Object.entries(narrowed(name, users[name] ?? otherwise, limits));
      const guarded = (isKilo && limits.level === "edit" && KILO_SETTINGS[name]) || [];
      const kept = rules.filter(([pattern]) => !guarded.includes(pattern));
      return [name, [...kept, ...guarded.map((pattern) => [pattern, "deny"])]];
    }),
  );
}

/** As the host is given them. */
export function withoutQuestions(rules, { level }) {
  return Object.entries(rules).map(([name, table]) => {
    const instead = level === "edit" && ASKED.includes(name) ? "allow" : "deny";
    const decided = table.map(([pattern, action]) => [pattern, action === "ask" ? instead : action]);
    // Some permissions may not be a table.
    return [name, decided.length === 1 ? decided[0][1] : Object.fromEntries(decided)];
  });
}

/** A call as the limits take it. `isForbidden` is set if the rules deny it, so that no answer would help. */
export function callOf(tool, args, { rules, limits, isKilo, directory, worktree }) {
  const { command, workdir: folder, description: reason } = tool === "bash" ? args : {};
  const call = {
    name: tool,
    input: args,
    paths: changedBy(tool, args),
    reads: readBy(tool, args),
    command,
    folder,
    reason,
  };
  if (limits.level !== "edit") return call;

  const placesOf = (path) => {
    const place = resolve(directory, folder ?? ".", withHome(path));
    // Only Kilo follows links before it judges a path.
    return isKilo && tool === "read" ? [place, realPathOf(place)] : [place];
  };
  const roots = [directory, ...(worktree === parse(worktree).root ? [] : [worktree])];
  const outside = (place) => (roots.some((root) => isWithin(root, place)) ? [] : actionForOutside(rules, place));
  const own = tool === "read" ? rules.read : call.paths.length > 0 && rules.edit;
  const places = [...call.paths, ...call.reads, ...namedBy(command)].flatMap(placesOf);
  const actions = [
    ...places.flatMap(outside),
    ...(own ? places.map((place) => actionFor(own, relative(worktree, place))) : []),
    ...(command === undefined || isListed(command, limits) ? [] : [actionFor(rules.bash, command.trim())]),
  ];
  return { ...call, needsConsent: actions.includes("ask"), isForbidden: actions.includes("deny") };
}

export function asTable(rule) {
  return typeof rule === "string" ? { "*": rule } : { ...rule };
}

/** Grants a permission, but for what the user has denied or wants to be asked about in particular. */
function narrowed(name, usersRule, { commands }) {
  const { "*": general, ...particular } = asTable(usersRule);
  const unlessDenied = (action) => (general === "deny" ? general : action);
  // The limits check each command, which the host's patterns cannot: they let redirections through.
  if (name === "bash") {
    const listed = commands.map((command) => [`${command} *`, "allow"]);
    const denied = Object.entries(particular).filter(([, action]) => action === "deny");
    return Object.fromEntries([["*", unlessDenied("ask")], ...listed, ...denied]);
  }
  if (name === "external_directory") return { "*": general ?? "ask", ...particular };
  const secrets = name === "read" && !general ? { "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" } : {};
  return { "*": unlessDenied("allow"), ...secrets, ...particular };
}

function changedBy(tool, { filePath, patchText }) {
  if (tool === "edit" || tool === "write") return [filePath];
  if (tool !== "apply_patch") return [];
  return patchText.split("\n").flatMap((line) => /^\s*\*\*\* (?:\w+ File|Move to):(.*)/s.exec(line)?.[1].trim() ?? []);
}

function readBy(tool, { filePath, path, pattern }) {
  if (tool === "read") return [filePath];
  if (!["grep", "glob", "list"].includes(tool)) return [];
  // Kilo looks for an absolute pattern where that begins.
  return [path || ".", ...(tool === "glob" && isAbsolute(pattern) ? [pattern] : [])];
}

/** The folder in which a command runs, and the paths that it names. Only a listed one goes unasked, and that is plain. */
function namedBy(command) {
  if (command === undefined) return [];
  const words = command.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? [];
  const [program = "", ...rest] = words.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  return [".", ...(FILE_COMMAND.test(program) ? rest.filter((word) => !word.startsWith("-")) : [])];
}

function actionForOutside(rules, place) {
  const folder = statSync(place, { throwIfNoEntry: false })?.isDirectory() ? place : dirname(place);
  // The host keeps the long outputs of its tools there, and always lets the model read them.
  const outputs = ["opencode", "kilo"].map((name) => join(xdg("DATA_HOME", ".local/share"), name, "tool-output"));
  return outputs.includes(folder) ? "allow" : actionFor(rules.external_directory, join(folder, "*"));
}

/** In the host's patterns `*` is any text and `?` any character, and a last ` *` may match nothing. */
function actionFor(table, text) {
  const slashed = (words) => words.replaceAll("\\", "/");
  const matches = ([pattern]) => {
    const escaped = slashed(withHome(pattern)).replace(/[.+^${}()|[\]]/g, "\\$&");
    const source = escaped
      .replaceAll("*", ".*")
      .replaceAll("?", ".")
      .replace(/ \.\*$/, "( .*)?");
    return new RegExp(`^${source}$`, process.platform === "win32" ? "si" : "s").test(slashed(text));
  };
  return table.findLast(matches)[1];
}

function isWithin(folder, path) {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}

function withHome(path) {
  return path.replace(/^(~|\$HOME)(?=[/\\]|$)/, homedir);
}

function xdg(name, usual) {
  return process.env[`XDG_${name}`] || join(homedir(), usual);
}
