import type { Level } from "../../board/model/task.ts";
import { isUuid } from "../common/host.ts";
import { isBefore } from "../common/releases.ts";
import { withChecksNamed } from "../launch/checks.ts";
import type { LaunchContext, Launcher, LaunchRequest, McpServer } from "../launch/launcher.ts";
import { Conversation } from "./conversation.ts";
import { sandboxFault, sandboxPrograms } from "./sandbox.ts";
import { commandRules, withSettings } from "./settings.ts";

/**
 * No shell, since it would run every command that the user's own rules allow. The flags that ignore those rules also
 * ignore a login kept in the same file. The board is reached through our MCP server, and the user's are not loaded.
 */
const READ_ONLY = ["--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob", "--strict-mcp-config"];

const LEVEL_ARGS: Record<Level, string[]> = {
  "read-only": READ_ONLY,
  // Its plan mode blocks the MCP tools with which a run claims and finishes.
  plan: READ_ONLY,
  edit: ["--permission-mode", "acceptEdits", "--permission-prompt-tool", "stdio"],
  full: ["--permission-mode", "bypassPermissions"],
};

/** It offers these once it can ask for permissions, but they need a person at its own screen. */
const DIALOGS = ["AskUserQuestion", "EnterPlanMode", "ExitPlanMode"];

export const claude: Launcher = {
  title: "Claude Code",
  program: "claude",
  lacks: { harness: "Use pi as the harness, or set ANTHROPIC_BASE_URL in the agent's env." },
  efforts: ["low", "medium", "high", "xhigh", "max"],
  // It would search for anything else among the sessions' titles.
  isSession: isUuid,
  keepsToCost: true,
  quota: { source: "its runs and its status line" },
  measures: true,
  compacts: true,
  leavesOut: true,
  sandboxPrograms,
  sandboxFault,

  async launch(asked, context) {
    const { request, env } = withSettings(withChecksNamed(asked), context);
    await new Conversation(request, context, { args: argsOf(request, commandRules(asked), context), env }).hold();
  },
};

function argsOf(request: LaunchRequest, rules: string[], context: LaunchContext): string[] {
  const { level, model, effort, session, maxCostUsd } = request;
  return [
    // Only the partial messages count a reply's tokens.
    ...["-p", "--output-format", "stream-json", "--verbose", "--include-partial-messages"],
    // Of two values for a flag, the later one counts.
    ...request.args,
    ...LEVEL_ARGS[level],
    ...(model ? ["--model", model] : []),
    ...(effort ? ["--effort", effort] : []),
    ...(session ? ["--resume", session.id] : []),
    ...(session?.isFork ? ["--fork-session"] : []),
    ...(request.isEphemeral ? ["--no-session-persistence"] : []),
    // It counts from the start of this launch, also in a resumed session.
    ...(maxCostUsd ? ["--max-budget-usd", String(maxCostUsd)] : []),
    ...["--input-format", "stream-json"],
    ...systemPromptArgs(request, context),
    ...listArgs("--disallowedTools", [
      ...(request.isOffline ? ["WebFetch", "WebSearch"] : []),
      ...(level === "edit" ? DIALOGS : []),
    ]),
    ...listArgs("--mcp-config", serverConfigs(request, context)),
    ...listArgs("--allowedTools", [...Object.keys(request.servers).map((name) => `mcp__${name}`), ...rules]),
  ];
}

function listArgs(flag: string, values: string[]): string[] {
  return values.length > 0 ? [flag, ...values] : [];
}

function systemPromptArgs({ systemPrompt, session, version }: LaunchRequest, { file }: LaunchContext): string[] {
  if (!systemPrompt) return [];
  return [
    ...["--append-system-prompt-file", file("system-prompt.md", systemPrompt)],
    // A resumed session would otherwise keep the system prompt with which it began. Earlier releases keep none.
    ...(session && !isBefore(version, "2.1.257") ? ["--system-prompt-snapshot", "off"] : []),
  ];
}

/** The user's servers go into a file, since their variables may hold keys. */
function serverConfigs({ servers: { agentbridge, ...others } }: LaunchRequest, { file }: LaunchContext): string[] {
  const configOf = (mcpServers: Record<string, McpServer>) => JSON.stringify({ mcpServers });
  return [
    ...(agentbridge ? [configOf({ agentbridge })] : []),
    ...(Object.keys(others).length > 0 ? [file("mcp.json", configOf(others))] : []),
  ];
}
