import { join } from "node:path";
import { settingsFile, skill, xdgConfig } from "./entries.ts";
import { type Host, MOMENTS } from "./host.ts";
import { pluginDialect, pluginEdits, pluginOneOff } from "./plugin.ts";

export const opencode: Host = {
  ...member("opencode", "OpenCode", "1.19.5"),
  // Kilo sets OpenCode's marker as well as its own.
  marks: (env) => Boolean(env.OPENCODE) && !env.KILO,
  sessionMarkers: ["OPENCODE", "AGENT"],
};

/** A fork of OpenCode, with the same plugins and settings. */
export const kilo: Host = {
  ...member("kilo", "Kilo", "7.7.7", ["sandbox", "writable_paths"]),
  marks: (env) => Boolean(env.KILO),
  sessionMarkers: ["KILO"],
};

function member(name: string, title: string, testedWith: string, sandboxGrant?: string[]): Host {
  const prefix = name.toUpperCase();
  // Our plugin sets it for shell commands.
  const sessionVariable = `AGENTBRIDGE_${prefix}_SESSION`;
  const variable = `${prefix}_CONFIG_DIR`;
  return {
    name,
    sessionVariable,
    pidVariable: `${prefix}_PID`,
    client: new RegExp(`^${name}$`),
    settings: { folder: `.config/${name}`, variable },
    // Its logins lie with its data, not with its settings.
    profiles: { variable: "XDG_DATA_HOME", login: ["auth", "login"] },
    hook: pluginDialect,
    oneOff: pluginOneOff,
    waker: {
      kind: "bell",
      title: "plugin",
      caveat: `An open ${title} can be reached only once it has had one prompt.`,
    },
    wiring: {
      title,
      programs: [name],
      testedWith,
      moments: [...MOMENTS],
      edits(kit) {
        const { project, server, allow } = kit;
        const folder = project ? join(project, `.${name}`) : kit.env[variable] || join(xdgConfig(kit), name);
        // A .jsonc file beside it is loaded as well.
        const config = settingsFile(join(folder, `${name}.json`));
        return [
          // A permission may be one word or a table, so the plugin adds ours to whichever the user has.
          ...pluginEdits(kit, join(folder, "plugins"), "opencode.mjs", { sessionVariable, allow }),
          config.value("mcp", ["mcp", "agentbridge"], { type: "local", command: [server.command, ...server.args] }),
          // A project may not widen the sandbox.
          ...(sandboxGrant && !project ? [config.item("sandbox", sandboxGrant, kit.dataFolder)] : []),
          skill(kit, folder),
        ];
      },
      probe: ["run"],
    },
  };
}
