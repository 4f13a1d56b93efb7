// The extension for one headless run of pi, whose flags cannot add a server or a provider, or limit a tool.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { passMessages } from "./channel.mjs";
import { refusalAfterAsking, refusalToRead } from "./limits.mjs";

/** `limits` is absent at the `full` level. `host` is pi's own package. */
export function plugin({ limits, servers, provider, channel }, host) {
  return async (pi) => {
    if (provider) pi.registerProvider(provider.name, provider);

    // A server that is merely registered would lose its name to the one from `agentbridge setup`.
    const loadConfig = (context) => {
      const all = Object.entries({ ...(!limits && usersServers(host, context)), ...servers });
      return { servers: all.map(([name, config]) => ({ name, config, source: "agentbridge" })), errors: [] };
    };
    if (Object.keys(servers).length > 0) await host.createMcpExtension({ loadConfig, startupWaitMs: 60_000 })(pi);

    pi.on("tool_call", async ({ toolName: name, input }) => {
      // As pi itself reads a path.
      const path = String(input.path ?? ".").replace(/\p{Zs}/gu, " ");
      const paths = ["edit", "write"].includes(name) ? [path] : [];
      const call = { name, input, paths, command: name === "bash" ? input.command : undefined };
      const isRead = ["read", "grep"].includes(name);
      const reason =
        limits && ((isRead && refusalToRead(path, limits)) || (await refusalAfterAsking(call, limits, channel)));
      return reason ? { block: true, reason } : undefined;
    });

    pi.on("turn_end", async ({ toolResults }) => {
      if (toolResults.length === 0) return;
      await passMessages(channel, async (content) => {
        await pi.sendMessage({ customType: "agentbridge", content, display: true }, { deliverAs: "steer" });
        return true;
      });
    });

    // Its own stream has only the words of an error, and no window.
    let http;
    pi.on("after_provider_response", ({ status, headers }) => {
      http = status >= 400 ? { status, retryAfter: headers["retry-after"] } : undefined;
    });
    pi.on("message_end", ({ message }, { model }) => {
      if (message.role !== "assistant") return undefined;
      const added = message.stopReason === "error" ? { http } : { contextWindow: model?.contextWindow };
      http = undefined;
      return { message: { ...message, ...added } };
    });
  };
}

function usersServers(host, context) {
  const folders = [host.getAgentDir(), ...(context.isProjectTrusted() ? [join(context.cwd, ".pi")] : [])];
  const servers = {};
  for (const [name, entry] of folders.flatMap(entriesIn)) {
    // An entry without a command or a URL only adjusts the earlier one.
    if (entry.command || entry.url) servers[name] = entry;
    else if (servers[name]) servers[name] = { ...servers[name], ...entry };
  }
  return servers;
}

function entriesIn(folder) {
  try {
    return Object.entries(JSON.parse(readFileSync(join(folder, "mcp.json"), "utf8")).mcpServers);
  } catch {
    return [];
  }
}
