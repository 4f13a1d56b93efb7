import { join, resolve } from "node:path";
import { roughValue } from "../../base/jsonc.ts";
import type { Moment } from "../common/host.ts";
import type { Edit, SetupInput, Wiring } from "../common/wiring.ts";
import { relayCommands, relayFiles, relaysIn, relayTools } from "./relays.ts";
import { allowRules } from "./shells.ts";

const EVENTS: Record<string, Moment> = {
  SessionStart: "start",
  // A `cd` makes Claude Code drop the files that it watches.
  CwdChanged: "start",
  UserPromptSubmit: "prompt",
  PreToolUse: "before-tool",
  PostToolUse: "tool",
  PostToolUseFailure: "tool",
  Stop: "stop",
  StopFailure: "stop",
  // Not in our plugin: a release that does not know an event can refuse all of a plugin's hooks for it.
  Interrupt: "stop",
  // For a permission prompt that its person has left standing.
  Notification: "start",
  FileChanged: "wake",
  SessionEnd: "end",
};

/** An earlier release opens a dialog about the unknown event at each start. */
const SINCE: Record<string, string> = { Interrupt: "2.1.335" };

/** Without the two texts, the user sees a wake as a "blocking error". */
const REWAKE = { asyncRewake: true, rewakeSummary: "News on the agentbridge board", rewakeMessage: "agentbridge:" };

export const claudeWiring: Wiring = {
  title: "Claude Code",
  testedWith: "2.1.358",
  moments: ["start", "prompt", "before-tool", "tool", "stop", "wake", "end"],
  edits,
  relayed: (input) => relaysIn(foldersOf(input).folder, input),
  afterwards: "Restart the sessions that are open.",
  login: { args: ["auth", "status"], fix: "claude auth login" },
  probe: ["-p", "--tools", "", "--strict-mcp-config", "--no-session-persistence"],
};

function foldersOf({ env, project, home }: SetupInput) {
  const moved = env.CLAUDE_CONFIG_DIR && resolve(env.CLAUDE_CONFIG_DIR);
  return { moved, folder: project ? join(project, ".claude") : moved || join(home, ".claude") };
}

function edits(input: SetupInput): Edit[] {
  const { moved, folder } = foldersOf(input);
  const item = { kind: "item", format: "json", file: join(folder, "settings.json") } as const;
  const usersFile = join(foldersOf({ ...input, project: undefined }).folder, "settings.json");
  const settings = [item.file, usersFile].map((file) => roughValue(input.peek(file)));
  const rules = [
    ...allowRules([...input.allow.commands, ...relayCommands(input)], settings, input),
    ...input.allow.tools.map((tool) => `mcp__agentbridge__${tool}`),
    ...relayTools(input),
  ];
  return [
    ...Object.entries(EVENTS).map(([event, moment]): Edit => {
      const hook = { type: "command", command: input.hook(moment).line, timeout: moment === "end" ? 3 : 10 };
      const value = { hooks: [{ ...hook, ...(moment === "wake" && REWAKE) }] };
      return { ...item, purpose: "hooks", path: ["hooks", event], value, since: SINCE[event] };
    }),
    {
      purpose: "mcp",
      kind: "value",
      format: "json",
      file: input.project ? join(input.project, ".mcp.json") : join(moved || input.home, ".claude.json"),
      path: ["mcpServers", "agentbridge"],
      value: { type: "stdio", ...input.server },
    },
    ...rules.map((value): Edit => ({ ...item, purpose: "allow", path: ["permissions", "allow"], value })),
    { ...item, purpose: "sandbox", path: ["sandbox", "filesystem", "allowWrite"], value: input.dataFolder },
    {
      purpose: "instructions",
      kind: "file",
      file: join(folder, "rules", "agentbridge.md"),
      text: input.template("templates/AGENTS.md"),
    },
    {
      purpose: "skill",
      kind: "file",
      file: join(folder, "skills", "agentbridge", "SKILL.md"),
      text: input.template("templates/SKILL.md"),
    },
    ...relayFiles(input, folder),
  ];
}
