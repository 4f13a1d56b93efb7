import { existsSync } from "node:fs";
import { join } from "node:path";
import { isUuid } from "../common/host.ts";
import { withChecksNamed } from "../launch/checks.ts";
import { apiBase } from "../launch/endpoint.ts";
import type { Endpoint, LaunchContext, Launcher, LaunchRequest, McpServer, RunShape } from "../launch/launcher.ts";
import type { Channel } from "../launch/plugin-channel.ts";
import { HARNESS_PROVIDER, imageName, limitsOf, pluginStub, withPlugin } from "../launch/run-plugin.ts";
import { homeOf } from "../launch/stand-in.ts";
import { piReader } from "./stream.ts";

export const pi: Launcher = {
  title: "pi",
  program: "pi",
  lacks: {},
  measures: true,
  leavesOut: true,
  confinesChecks: true,
  efforts: ["off", "minimal", "low", "medium", "high", "xhigh", "max"],
  // It would take anything else for a path, or for the start of an id.
  isSession: isUuid,
  objection,
  launch: (request, context) =>
    withPlugin(request, context, (channel) => run(withChecksNamed(request), context, channel)),
};

async function run(request: LaunchRequest, { emit, file, start }: LaunchContext, channel: Channel): Promise<void> {
  const { model, effort, session, systemPrompt, endpoint, prompt } = request;
  const tools = toolsOf(request);
  const prefixes = Object.keys(request.servers).map((name) => `mcp__${name.replace(/\W/g, "_")}__`);
  const limits = limitsOf(request, tools, prefixes);
  const settings = {
    limits,
    channel,
    servers: Object.fromEntries(Object.entries(request.servers).map(([name, server]) => [name, entryOf(server)])),
    provider: endpoint && providerOf(endpoint, request),
  };
  const reader = piReader(emit);
  const { ended } = start({
    args: [
      ...request.args,
      ...["--print", "--mode", "json"],
      ...(request.unapproved.length > 0 ? ["--no-approve"] : []),
      ...["--extension", file("agentbridge-run.ts", pluginStub("pi.mjs", settings, PACKAGE))],
      // It has no web tools of its own, but extensions add them.
      ...(limits || request.isOffline ? ["--tools", [...tools, ...prefixes.map((start) => `${start}*`)].join()] : []),
      ...((limits || request.isOffline) && prefixes.length === 0 ? ["--no-mcp"] : []),
      ...(endpoint ? ["--provider", HARNESS_PROVIDER] : []),
      ...(model ? ["--model", model] : []),
      ...(effort ? ["--thinking", effort] : []),
      ...(session ? [session.isFork ? "--fork" : "--session", session.id] : []),
      ...(request.isEphemeral ? ["--no-session"] : []),
      ...(systemPrompt
        ? [...usersAdditions(request), "--append-system-prompt", file("system-prompt.md", systemPrompt)]
        : []),
      ...request.images.map(({ mediaType, data }, index) => `@${file(imageName(mediaType, index), data)}`),
    ],
    // It would run a prompt that starts with a slash as one of its commands.
    stdin: prompt.trimStart().startsWith("/") ? `The request:\n\n${prompt}` : prompt,
    onMessage: reader.read,
  });
  reader.finish(await ended);
}

const PACKAGE = "@earendil-works/pi-coding-agent";

function objection({ session, isEphemeral, endpoint, model }: RunShape): string | undefined {
  if (session && isEphemeral) return "pi records every session that it continues. Leave out --ephemeral or --session.";
  return endpoint && !model ? "pi must be told which of the endpoint's models to use. Add --model." : undefined;
}

/** With the flag, it no longer looks for the user's own additions to its system prompt. */
function usersAdditions(request: LaunchRequest): string[] {
  const home = homeOf(request);
  const folder = request.env.PI_CODING_AGENT_DIR?.replace(/^~(?=[/\\]|$)/, () => home) || join(home, ".pi", "agent");
  const file = join(folder, "APPEND_SYSTEM.md");
  return existsSync(file) && !request.args.includes("--append-system-prompt") ? ["--append-system-prompt", file] : [];
}

function toolsOf({ level }: LaunchRequest): string[] {
  const canEdit = level === "edit" || level === "full";
  return ["read", "grep", "find", "ls", ...(canEdit ? ["edit", "write", "bash"] : [])];
}

function entryOf({ command, args, env = {} }: McpServer) {
  // pi would expand `$NAME` in a value, and run one that starts with `!`.
  const literals = Object.entries(env).map(([name, value]) => [name, value.replace(/[$!]/g, "$$$&")]);
  return { command, args, env: Object.fromEntries(literals), exposure: "direct" };
}

function providerOf(endpoint: Endpoint, { model, effort, env, contextWindow = 128_000 }: LaunchRequest) {
  const { api, keyVariable } = endpoint;
  const isAnthropic = api === "anthropic";
  return {
    name: HARNESS_PROVIDER,
    api: isAnthropic ? "anthropic-messages" : "openai-completions",
    // Anthropic's client adds `/v1` itself.
    baseUrl: isAnthropic ? apiBase(endpoint).replace(/\/v1$/, "") : apiBase(endpoint),
    apiKey: keyVariable && env[keyVariable] ? `$${keyVariable}` : "unused",
    models: [
      {
        id: model,
        name: model,
        reasoning: Boolean(effort),
        input: ["text", "image"],
        // An endpoint tells none of these, so they are what pi assumes for a model in the user's own settings.
        cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
        contextWindow,
        maxTokens: 16_384,
      },
    ],
  };
}
