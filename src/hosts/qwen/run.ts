import { withChecksNamed } from "../launch/checks.ts";
import type { LaunchContext, LaunchRequest } from "../launch/launcher.ts";
import { pluginStub, withPlugin } from "../launch/run-plugin.ts";
import { excludedTools, limitsFor, runSettings, systemFiles } from "./settings.ts";
import { follow } from "./stream.ts";

export function run(request: LaunchRequest, context: LaunchContext): Promise<void> {
  return withPlugin(request, context, (channel) => {
    const script = context.file("hook.mjs", pluginStub("qwen.mjs", { limits: limitsFor(request), channel }));
    const system = systemFiles(request);
    const settings = context.file("settings.json", JSON.stringify(runSettings(request, system.settings, script)));
    const env = {
      QWEN_CODE_SYSTEM_SETTINGS_PATH: settings,
      QWEN_CODE_SYSTEM_DEFAULTS_PATH: system.defaults,
      // These would turn our settings off, and its container does not have them.
      ...(request.level !== "full" && { QWEN_CODE_SAFE_MODE: "", QWEN_CODE_SIMPLE: "", QWEN_SANDBOX: "false" }),
      QWEN_CODE_SUPPRESS_YOLO_WARNING: "1",
      // Its own stream is silent for the minutes in which it retries.
      OPENAI_LOG: "info",
    };
    return follow({ args: argumentsFor(request, context), env }, { ...request, prompt: promptOf(request) }, context);
  });
}

function argumentsFor(request: LaunchRequest, { file }: LaunchContext): string[] {
  const { level, model, session, servers } = request;
  const entries = Object.entries(servers).map(([name, one]) => [name, { ...one, trust: true, alwaysLoadTools: true }]);
  // An empty list would let every server start, also those in a repository's `.mcp.json`.
  const allowed = level === "full" ? [] : ["agentbridge-none", ...Object.keys(servers)];
  const mcp = JSON.stringify({ mcpServers: Object.fromEntries(entries) });
  return [
    ...request.args,
    ...["--input-format", "stream-json", "--output-format", "stream-json"],
    // Its other modes would let an edit past our hook, or block the board's tools.
    ...["--approval-mode", level === "full" ? "yolo" : "default"],
    ...excludedTools(request).map((name) => `--exclude-tools=${name}`),
    ...allowed.map((name) => `--allowed-mcp-server-names=${name}`),
    ...(entries.length > 0 ? ["--mcp-config", file("mcp.json", mcp)] : []),
    ...(model ? ["--model", model] : []),
    ...(session ? ["--resume", session.id, ...(session.isFork ? ["--fork-session"] : [])] : []),
    ...(request.isEphemeral ? ["--chat-recording=false"] : []),
  ];
}

/** It takes a system prompt only on its command line, and a prompt that starts like this for one of its commands. */
function promptOf(request: LaunchRequest): string {
  const { systemPrompt, prompt } = withChecksNamed(request);
  return [systemPrompt ?? [], prompt]
    .flat()
    .join("\n\n")
    .replace(/^\s*[/?]/, "Request:\n$&");
}
