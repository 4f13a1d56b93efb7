// What the wirings of several hosts have in common.
import { join } from "node:path";
import type { Env, HookDialect, Moment } from "./host.ts";
import type { Edit, Format, Place, Purpose, SetupInput } from "./wiring.ts";

/** A host's names for its hook events, each with our moment. */
export type Events = Record<string, Moment>;

export const HOOK_TIMEOUT_SECONDS = 10;

/** Set in the MCP entry of a host that neither marks its children nor has a known client name. */
export const HOST_VARIABLE = "AGENTBRIDGE_HOST";

/** For a host whose shell commands carry no marker, and so would act as the person. */
export const TOOLS_ONLY =
  "In this host, use only the agentbridge MCP tools, also where a message names an `agentbridge` command: " +
  "the command cannot tell that it is you.";

/** The news names a command as the next step, so it has to carry the warning too. */
export function toolsOnly(reply: HookDialect["reply"]): HookDialect["reply"] {
  return (call, { text }) => reply(call, { text: `${text}\n${TOOLS_ONLY}` });
}

export function momentsOf(events: Events): Moment[] {
  return [...new Set(Object.values(events))];
}

/** Makes the edits of one settings file. */
export function settingsFile(file: string, format: Format = "json") {
  const edit =
    (kind: "value" | "item") =>
    (purpose: Purpose, path: string[], value: unknown): Edit => ({ purpose, file, kind, format, path, value });
  const item = edit("item");
  return {
    value: edit("value"),
    item,
    items: (purpose: Purpose, path: string[], values: unknown[]) => values.map((value) => item(purpose, path, value)),
    hooks: (path: string[], events: Events, entry: (moment: Moment) => unknown) =>
      Object.entries(events).map(([event, moment]) => item("hooks", [...path, event], entry(moment))),
  };
}

/** One event's entry in the layout that Claude Code defined. */
export function commandGroup(input: SetupInput, moment: Moment): unknown {
  return { hooks: [{ type: "command", command: input.hook(moment).line, timeout: HOOK_TIMEOUT_SECONDS }] };
}

export function serverOf(host: string, input: SetupInput): SetupInput["server"] & { env: Env } {
  return { ...input.server, env: { [HOST_VARIABLE]: host } };
}

export function instructionsText(input: SetupInput, note?: string): string {
  const text = input.template("templates/AGENTS.md").replace(/^<!-- agentbridge:.*\n?/gm, "");
  return note ? `${text}\n${note}\n` : text;
}

export function instructions(file: string, input: SetupInput, note?: string): Edit {
  return { purpose: "instructions", file, kind: "block", text: instructionsText(input, note) };
}

/** In the host's own folder. Codex reads the shared `.agents` too, and would list the skill twice. */
export function skill(input: SetupInput, folder: string): Edit {
  const file = join(folder, "skills", "agentbridge", "SKILL.md");
  return { purpose: "skill", file, kind: "file", text: input.template("templates/SKILL.md") };
}

export function xdgConfig({ home, env }: Place): string {
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

export function appData({ home, env }: Place): string {
  return env.APPDATA || join(home, "AppData", "Roaming");
}
