import { delimiter, dirname, join } from "node:path";
import { exceeds } from "../board/task.ts";
import { isUuid } from "../hosts/host.ts";
import { sessionMarkers } from "../hosts/registry.ts";
import { type Env, programPath } from "../settings/paths.ts";
import { BOARD_COMMANDS } from "./board-commands.ts";
import { findProgram, type Permit, type Surroundings } from "./permit.ts";

export interface CommandLine {
  program: string;
  args: string[];
  cwd: string;
  env: Env;
  stdin: string;
}

export interface RunInput {
  runId: string;
  prompt: string;
  /** From the data folder, so it is used only if it is a plain UUID. */
  resume?: string;
}

export function commandLine(permit: Permit, input: RunInput, surroundings: Surroundings): CommandLine {
  const { settings, host, program, folder, level } = permit;
  const identity = identityVariables(permit, input.runId, surroundings);
  const env = withOurProgram({ ...withoutMarkers(surroundings.env), ...settings.env, ...identity }, surroundings);
  const base = { program, cwd: folder, env };
  const values = { prompt: input.prompt, workspace: folder, runId: input.runId, model: settings.model ?? "" };
  const ownArgs = (settings.args ?? []).map((arg) => fill(arg, values));

  if (host?.launcher) {
    const hostArgs = host.launcher.args({
      level,
      model: settings.model,
      resume: isUuid(input.resume) ? input.resume : undefined,
      dataFolder: surroundings.paths.data,
      server: { command: process.execPath, args: [programPath(), "mcp", "--toolsets", "board,coder"], env: identity },
      commands: [
        ...BOARD_COMMANDS.map((command) => `agentbridge ${command}`),
        ...(exceeds(level, "plan") ? surroundings.config.allowedCommands : []),
      ],
    });
    return { ...base, args: [...ownArgs, ...hostArgs], stdin: input.prompt };
  }

  const modelArgs = settings.model ? (settings.modelArgs ?? []).map((arg) => fill(arg, values)) : [];
  const args = ownArgs.toSpliced(settings.modelArgsIndex ?? ownArgs.length, 0, ...modelArgs);
  if (settings.inputMode !== "argument") return { ...base, args, stdin: input.prompt };
  if (process.platform === "win32" && /\.(cmd|bat)$/i.test(program)) {
    throw new Error(`${program} runs through cmd.exe, which must not see task text. Use "inputMode": "stdin".`);
  }
  const hasPrompt = settings.args?.some((arg) => arg.includes("{{prompt}}"));
  return { ...base, args: hasPrompt ? args : [...args, input.prompt], stdin: "" };
}

/** In one pass, so that a placeholder inside a task's text stays text. */
function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{\{(prompt|workspace|runId|model)\}\}/g, (_, name: string) => values[name] ?? "");
}

function identityVariables(
  { agent, host, level, settings }: Permit,
  runId: string,
  { paths, env }: Surroundings,
): Record<string, string> {
  // Codex hands its MCP servers only the variables that are named.
  const { CONSTITUTION_FILE } = { ...env, ...settings.env };
  return {
    ...(CONSTITUTION_FILE && { CONSTITUTION_FILE }),
    AGENTBRIDGE_HOME: paths.data,
    AGENTBRIDGE_CONFIG: paths.config,
    AGENTBRIDGE_AGENT: agent,
    AGENT_BRIDGE_NAME: agent,
    AGENT_ID: agent,
    AGENTBRIDGE_SESSION: runId,
    AGENTBRIDGE_RUN_HOST: host?.name ?? "command",
    AGENTBRIDGE_PERMISSIONS: level,
  };
}

export function withoutMarkers(env: Env): Env {
  const inherited = { ...env };
  for (const marker of [...sessionMarkers(), "PWD"]) delete inherited[marker];
  return inherited;
}

/** The prompt names `agentbridge`, which a checkout that was never installed does not put on PATH. */
function withOurProgram(env: Env, { paths }: Surroundings): Env {
  if (findProgram("agentbridge", env, paths.home)) return env;
  const variable = env.PATH === undefined && env.Path !== undefined ? "Path" : "PATH";
  return { ...env, [variable]: [env[variable] || [], join(dirname(programPath()), "bin")].flat().join(delimiter) };
}
