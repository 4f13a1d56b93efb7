import type { Host } from "../common/host.ts";
import { pluginDialect } from "../common/plugin.ts";

export const opencode: Host = {
  ...member("opencode", "OpenCode"),
  // Kilo sets OpenCode's marker as well as its own.
  marks: (env) => Boolean(env.OPENCODE) && !env.KILO,
  sessionMarkers: ["OPENCODE", "AGENT"],
};

/** A fork of OpenCode, with the same plugins and settings. */
export const kilo: Host = {
  ...member("kilo", "Kilo"),
  marks: (env) => Boolean(env.KILO),
  sessionMarkers: ["KILO"],
};

function member(name: string, title: string): Host {
  const { sessionVariable, pidVariable, variable } = variablesOf(name);
  return {
    name,
    sessionVariable,
    pidVariable,
    reopen: (conversation) => ["--session", conversation],
    client: new RegExp(`^${name}$`),
    settings: { folder: `.config/${name}`, variable },
    // Its logins lie with its data, not with its settings.
    profiles: { variable: "XDG_DATA_HOME", login: ["auth", "login"] },
    hook: pluginDialect,
    waker: {
      kind: "bell",
      title: "plugin",
      caveat: `An open ${title} can be reached only once it has had one prompt.`,
    },
  };
}

export function variablesOf(name: string) {
  const prefix = name.toUpperCase();
  // Our plugin sets the first for shell commands.
  return {
    sessionVariable: `AGENTBRIDGE_${prefix}_SESSION`,
    pidVariable: `${prefix}_PID`,
    variable: `${prefix}_CONFIG_DIR`,
  };
}
