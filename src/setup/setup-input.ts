import { readFileSync } from "node:fs";
import type { Env, Host } from "../hosts/common/host.ts";
import { isBefore } from "../hosts/common/releases.ts";
import type { SetupInput } from "../hosts/common/wiring.ts";
import { wirableHost } from "../hosts/wirings.ts";
import { SYSTEM } from "../platform/facts.ts";
import { type Paths, packageFile } from "../settings/paths.ts";
import { ALLOWED_COMMANDS, TOOLSETS } from "./allowed.ts";
import { type Entry, entryOf } from "./entry.ts";
import type { Install } from "./receipts.ts";
import { relaysOf, toolsFor } from "./relays.ts";
import { hookOf, serverOf } from "./scripts.ts";
import { readText, realPath } from "./settings-file.ts";

export interface Machine {
  paths: Paths;
  env: Env;
}

/** A host whose variable names another folder, as for a second account, is another install. */
export function installOf(host: Host, { env }: Machine, project?: string): Install {
  const moved = host.settings?.variable && env[host.settings.variable];
  const variables = variablesOf(host).flatMap((name) => (env[name] ? [[name, env[name]]] : []));
  return {
    id: project ? `${host.name} in ${project}` : moved ? `${host.name} at ${moved}` : host.name,
    host: host.name,
    project,
    toolsets: ["board", wirableHost(host.name)?.wiring.isChatApp ? "advisor" : "coder"],
    env: Object.fromEntries(variables),
  };
}

/** All that we may put into the host's settings, whichever its version. */
export function entriesOf(install: Install, machine: Machine): Entry[] {
  const host = wirableHost(install.host);
  return (
    host?.wiring.edits(setupInputOf(host, install, machine)).map((edit) => entryOf(edit, install, machine.paths)) ?? []
  );
}

export function setupInputOf(host: Host, install: Install, { paths, env }: Machine): SetupInput {
  const { toolsets, project, agents = [] } = install;
  return {
    home: paths.home,
    env: { ...env, ...Object.fromEntries(variablesOf(host).map((name) => [name, install.env[name]])) },
    platform: SYSTEM,
    project,
    hook: (moment) => hookOf(paths, host.name, moment),
    server: serverOf(paths, ["mcp", "--toolsets", toolsets.join()]),
    allow: {
      commands: ALLOWED_COMMANDS.map((name) => `agentbridge ${name}`),
      tools: [...new Set(toolsets.flatMap((name) => TOOLSETS.get(name) ?? [])), ...agents.flatMap(toolsFor)],
    },
    relays: relaysOf(install, paths),
    dataFolder: paths.data,
    template: (path) => readFileSync(packageFile(path), "utf8").replaceAll("\r\n", "\n"),
    peek,
  };
}

/** The entries that each install's version takes. People link several hosts' Markdown files to one, which gets the plainest block. */
export function entriesOfAll(installs: Install[], machine: Machine): Entry[] {
  const entries = installs.flatMap((install) =>
    entriesOf(install, machine).filter(({ since }) => !since || (install.version && !isBefore(install.version, since))),
  );
  const blocks = entries.filter(({ syntax }) => syntax === "block");
  const shortestFirst = blocks.toSorted((a, b) => String(a.value).length - String(b.value).length);
  for (const block of blocks) {
    block.value = shortestFirst.find(({ file }) => realPath(file) === realPath(block.file))?.value;
  }
  return entries;
}

function variablesOf({ settings }: Host): string[] {
  return [settings?.variable ?? [], "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA"].flat();
}

function peek(file: string): string {
  try {
    return readText(file) ?? "";
  } catch {
    return "";
  }
}
