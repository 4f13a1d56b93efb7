// What keeps a run of Qwen Code to its level. It has no flag for a hook, so a run gets system settings of its own.
import { dirname, join } from "node:path";
import { HAS_SH, SYSTEM } from "../../platform/facts.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { limitsOf } from "../launch/run-plugin.ts";
import { settingsIn } from "../launch/settings-file.ts";
import { listAt } from "../launch/stream.ts";
import { NO_TIMEOUT_MS } from "./wiring.ts";

const READING = ["read_file", "grep_search", "glob", "list_directory", "zoom_image"];
const EDITING = ["edit", "write_file", "notebook_edit", "run_shell_command"];
const WEB = ["web_fetch", "web_search"];
/** These wait for a person, or leave work for after the run. */
const ATTENDED = ["ask_user_question", "enter_plan_mode", "exit_plan_mode", "loop_wakeup"];
/** These act without asking, reach other sessions, or take hooks and rights from a repository's files. */
const UNBOUNDED = [
  ...["agent", "skill", "workflow", "exec", "monitor", "create_sub_session", "team_create", "send_message"],
  ...["enter_worktree", "exit_worktree", "save_memory", "artifact", "image_gen"],
];

const SYSTEM_FOLDERS: Record<string, string> = {
  darwin: "/Library/Application Support/QwenCode",
  win32: "C:\\ProgramData\\qwen-code",
};

/** Where an administrator's settings are, which must go on holding. */
export function systemFiles({ env }: LaunchRequest): { settings: string; defaults: string } {
  const settings =
    env.QWEN_CODE_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDERS[SYSTEM] ?? "/etc/qwen-code", "settings.json");
  return { settings, defaults: env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(dirname(settings), "system-defaults.json") };
}

export function excludedTools({ level, isOffline }: LaunchRequest): string[] {
  return [
    ...ATTENDED,
    ...(isOffline ? WEB : []),
    ...(level === "full" ? [] : UNBOUNDED),
    ...(level === "full" || level === "edit" ? [] : EDITING),
  ];
}

export function limitsFor(request: LaunchRequest): ReturnType<typeof limitsOf> {
  const tools = [...READING, ...WEB, ...EDITING].filter((name) => !excludedTools(request).includes(name));
  const prefixes = Object.keys(request.servers).map((name) => `mcp__${name}__`);
  return limitsOf(request, tools, prefixes);
}

/** The administrator's settings, with the run's added. `script` is our hook. */
export function runSettings(request: LaunchRequest, systemFile: string, script: string): object {
  const { level, compactAtPercent, repositorySettings } = request;
  const system = settingsIn(systemFile);
  const section = (name: string, ours: object) => ({ [name]: { ...(system[name] as object), ...ours } });
  const hooks = ["PermissionRequest", "PostToolBatch"].map((event) => [
    event,
    [...listAt(system, "hooks", event), { hooks: [hookOf(script)] }],
  ]);
  // It starts no server in a folder that the user has not trusted, such as a new worktree.
  const needsNoTrust = level !== "full" && repositorySettings.every(({ state }) => state === "harmless");
  return {
    ...system,
    ...section("hooks", Object.fromEntries(hooks)),
    // These work on after the answer, with further calls to the model, and may commit.
    ...section("memory", {
      enableManagedAutoMemory: false,
      enableManagedAutoDream: false,
      enableAutoSkill: false,
      enableTeamMemorySync: false,
    }),
    // The user's scheduled prompts are not for a run.
    ...section("experimental", { cron: false }),
    ...(compactAtPercent && section("context", { autoCompactThreshold: compactAtPercent / 100 })),
    ...(level !== "full" && {
      // A rule to ask comes before the user's rules that allow, so our hook judges every call.
      ...section("permissions", { ask: [...listAt(system, "permissions", "ask"), ...EDITING] }),
      ...section("tools", { codeModeOnly: false }),
      ...section("skills", { disabledLevels: [...listAt(system, "skills", "disabledLevels"), "project"] }),
    }),
    ...(needsNoTrust && { security: { folderTrust: { enabled: false }, ...(system.security as object) } }),
  };
}

function hookOf(script: string): object {
  const shell = HAS_SH
    ? { command: '"$AGENTBRIDGE_HOOK_NODE" "$AGENTBRIDGE_HOOK_SCRIPT"' }
    : { shell: "powershell", command: "& $env:AGENTBRIDGE_HOOK_NODE $env:AGENTBRIDGE_HOOK_SCRIPT" };
  const env = { AGENTBRIDGE_HOOK_NODE: process.execPath, AGENTBRIDGE_HOOK_SCRIPT: script };
  // The supervisor ends the wait for the person.
  return { type: "command", name: "agentbridge-run", ...shell, env, timeout: NO_TIMEOUT_MS };
}
