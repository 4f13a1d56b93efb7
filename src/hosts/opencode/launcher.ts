import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { valueAt } from "../common/host.ts";
import { withChecksNamed } from "../launch/checks.ts";
import { apiBase } from "../launch/endpoint.ts";
import type { Endpoint, LaunchContext, Launcher, LaunchRequest, RunShape } from "../launch/launcher.ts";
import type { Channel } from "../launch/plugin-channel.ts";
import { HARNESS_PROVIDER, imageName, limitsOf, pluginStub, withPlugin } from "../launch/run-plugin.ts";
import { listAt } from "../launch/stream.ts";
import { opencodeReader } from "./stream.ts";

/** Below `full`, a run is an agent of its own, since the rules of the user's agents would override ours. */
const AGENT = "agentbridge-run";
const STUB = "agentbridge-run.mjs";
const WEB_TOOLS = ["webfetch", "websearch", "codesearch"];

export const opencode = member("opencode", "OpenCode");
/** A fork of OpenCode, with the same flags and stream. */
export const kilo: Launcher = { ...member("kilo", "Kilo"), compacts: true };

function member(program: string, title: string): Launcher {
  const prefix = program.toUpperCase();
  return {
    title,
    program,
    lacks: {},
    measures: true,
    confinesChecks: true,
    isSession: (id) => /^ses_\w+$/.test(id),

    objection({ session, isEphemeral, endpoint, model }: RunShape) {
      if (session && isEphemeral) return `${title} records every session that it continues. Leave out --ephemeral.`;
      if (endpoint)
        return model ? undefined : `${title} must be told which of the endpoint's models to use. Add --model.`;
      if (!model || model.includes("/")) return undefined;
      return `${title} takes a model as PROVIDER/MODEL. \`${program} models\` lists them.`;
    },

    async launch(request, context) {
      if (request.args.includes("--pure") || /^(1|true)$/i.test(request.env[`${prefix}_PURE`] ?? "")) {
        const message = `A run needs a plugin of ours, so ${title} cannot use --pure or ${prefix}_PURE.`;
        context.emit({ type: "error", code: "BAD_OPTION", message });
        return;
      }
      const reader = opencodeReader(context.emit, title);
      await withPlugin(request, context, async (channel) => {
        const env = variablesOf(prefix, withChecksNamed(request), context, channel);
        const { ended } = context.start({ args: argsOf(request), env, stdin: request.prompt, onMessage: reader.read });
        reader.finish(await ended);
      });
    },
  };
}

function argsOf({ args, level, model, effort, session, endpoint, runId }: LaunchRequest): string[] {
  return [
    ...["run", ...args, "--format", "json", "--thinking"],
    ...(level === "full" ? ["--auto"] : ["--agent", AGENT]),
    ...(model ? ["--model", endpoint ? `${HARNESS_PROVIDER}/${model}` : model] : []),
    ...(effort ? ["--variant", effort] : []),
    // Without a title, it asks a model for one.
    ...(session ? ["--session", session.id] : ["--title", `agentbridge ${runId}`]),
    ...(session?.isFork ? ["--fork"] : []),
  ];
}

function variablesOf(prefix: string, request: LaunchRequest, { file }: LaunchContext, channel: Channel) {
  const isLimited = request.level !== "full";
  const noProject = `${prefix}_DISABLE_PROJECT_CONFIG`;
  const inline = `${prefix}_CONFIG_CONTENT`;
  const variables = {
    // Kilo's daemon would do the work with its own settings and identity.
    ...(prefix === "KILO" && { KILO_NO_DAEMON: "1" }),
    // It asks for no trust before it runs a repository's plugins and servers.
    ...(isLimited && !request.env[noProject] && { [noProject]: "1" }),
    ...(request.isEphemeral && { [`${prefix}_DB`]: ":memory:" }),
    // It tries to install a package before it loads any plugin, which without a network takes over a minute.
    npm_config_fetch_retries: "0",
  };
  const outerEnv = Object.fromEntries([...Object.keys(variables), inline].map((key) => [key, request.env[key] ?? ""]));
  // Kilo drops a `--file` from a folder that the run may not read, so the plugin attaches these.
  const images = request.images.map(({ name, mediaType, data }, index) => {
    return { name, mediaType, path: file(imageName(mediaType, index), data) };
  });
  const settings = { ...settingsOf(request), isKilo: prefix === "KILO", images, outerEnv, channel };
  const stub = file(STUB, pluginStub("opencode.mjs", settings));

  const users: unknown = parse(request.env[inline] || "{}");
  const config = {
    ...(users as object),
    // An outer run's plugin may have been inherited.
    plugin: [...listAt(users, "plugin").filter((spec) => !String(spec).endsWith(STUB)), pathToFileURL(stub).href],
    ...(prefix === "KILO" &&
      request.compactAtPercent && {
        compaction: { ...(valueAt(users, "compaction") as object), threshold_percent: request.compactAtPercent },
      }),
    ...(isLimited && {
      agent: { ...(valueAt(users, "agent") as object), [AGENT]: { mode: "primary", permission: { "*": "deny" } } },
      instructions: [...listAt(users, "instructions"), ...instructionsFor(request.cwd)],
      // Both run programs from the repository.
      lsp: false,
      formatter: false,
    }),
  };
  // It believes PWD, and not its working folder.
  return { ...variables, [inline]: JSON.stringify(config), PWD: request.cwd };
}

/** For hooks/runs/opencode.mjs. */
function settingsOf(request: LaunchRequest) {
  const { level, servers, systemPrompt, endpoint, isOffline } = request;
  const canEdit = level === "edit";
  const permissions = [
    ...["read", "grep", "glob", "list", "todowrite", "external_directory"],
    ...(isOffline ? [] : WEB_TOOLS),
    ...(canEdit ? ["edit", "bash"] : []),
  ];
  const tools = [...permissions, ...(canEdit ? ["write", "apply_patch"] : [])];
  const prefixes = Object.keys(servers).map((name) => `${name.replace(/[^\w-]/g, "_")}_`);
  return {
    agent: AGENT,
    cwd: request.cwd,
    limits: limitsOf(request, tools, prefixes),
    permissions,
    banned: isOffline ? WEB_TOOLS : [],
    servers,
    systemPrompt,
    dataFolder: canEdit || level === "full" ? request.dataFolder : undefined,
    provider: endpoint && providerOf(endpoint, request),
  };
}

function providerOf(endpoint: Endpoint, { model = "", effort }: LaunchRequest) {
  const isAnthropic = endpoint.api === "anthropic";
  const variants = effort && { [effort]: isAnthropic ? { effort } : { reasoningEffort: effort } };
  return {
    name: HARNESS_PROVIDER,
    npm: isAnthropic ? "@ai-sdk/anthropic" : "@ai-sdk/openai-compatible",
    keyVariable: endpoint.keyVariable,
    options: { baseURL: apiBase(endpoint) },
    models: { [model]: { modalities: { input: ["text", "image"], output: ["text"] }, variants } },
  };
}

/** It would leave these out along with the project's settings. */
function instructionsFor(folder: string): string[] {
  const here = ["AGENTS.md", "CLAUDE.md"].map((name) => join(folder, name)).find(existsSync) ?? [];
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return [isTop ? [] : instructionsFor(dirname(folder)), here].flat();
}
