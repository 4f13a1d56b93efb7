// Cline takes plugins, servers and the choice of tools only from files, so a run gets its own beside links to the user's.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { settingsIn } from "../launch/settings-file.ts";
import { homeOf, mirror } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";
import { foldersOf } from "./folders.ts";

interface Furnished {
  /** For `--config`. It goes with the run, and Cline saves nothing in it that should last. */
  folder: string;
  env: Record<string, string>;
  model?: string;
}

/** `plugin` is the run's own, and the folder is made beside it. */
export function furnish(request: LaunchRequest, plugin: string): Furnished {
  const users = foldersOf(homeOf(request), request.env);
  const preferences = settingsIn(users.preferences);
  const disabledTools = [...listAt(preferences, "disabledTools"), ...toolsBeyond(request)];
  const own = request.level === "full" ? (settingsIn(users.servers).mcpServers as object) : {};
  const files = {
    "run-preferences.json": JSON.stringify({ ...preferences, disabledTools }),
    "run-servers.json": JSON.stringify({ mcpServers: { ...own, ...request.servers } }),
  };
  const folder = join(dirname(plugin), `cline-${crypto.randomUUID()}`);
  mirror(users.own, folder, { files, without: ["plugins", "data"], lasting: [] });
  // It follows no link among its plugins, but a package can name any files.
  const paths = [...pluginsIn(join(users.own, "plugins")), plugin];
  mkdirSync(join(folder, "plugins", "all"), { recursive: true });
  writeFileSync(join(folder, "plugins", "all", "package.json"), JSON.stringify({ cline: { plugins: [{ paths }] } }));

  const { model, variables } = providerOf(settingsIn(users.providers), request);
  const env = {
    ...variables,
    CLINE_DATA_DIR: users.data,
    CLINE_GLOBAL_SETTINGS_PATH: join(folder, "run-preferences.json"),
    CLINE_MCP_SETTINGS_PATH: join(folder, "run-servers.json"),
    // Otherwise it hands the session to a daemon, which has another environment and outlasts the run.
    CLINE_SESSION_BACKEND_MODE: "local",
    // An update would be installed by a process that outlasts it too.
    CLINE_NO_AUTO_UPDATE: "1",
    CLINE_PLUGIN_IMPORT_TIMEOUT_MS: "60000",
    ...(request.isEphemeral && {
      CLINE_SESSION_DATA_DIR: join(folder, "run-sessions"),
      CLINE_DB_DATA_DIR: join(folder, "run-db"),
      CLINE_HOOKS_LOG_PATH: join(folder, "run-hooks.jsonl"),
    }),
  };
  return { folder, env, model };
}

/** The model is not offered these. It would have to ask for most of them anyway. */
function toolsBeyond({ level, isOffline, cwd, secretFiles }: LaunchRequest): string[] {
  // A search names no path that could be judged, and reads the whole working folder.
  const wouldFindSecret = level !== "full" && secretFiles.some((file) => file.startsWith(join(cwd, sep)));
  return [
    ...(wouldFindSecret ? ["search_codebase"] : []),
    ...(isOffline ? ["fetch_web_content", "web_search"] : []),
    ...(level === "full" ? [] : ["spawn_agent"]),
    ...(level === "full" || level === "edit" ? [] : ["run_commands", "editor", "apply_patch"]),
  ];
}

/** Over ACP it goes by its variables, and not by the provider, the key and the model that the user has chosen. */
function providerOf(saved: unknown, { env, model }: LaunchRequest): { model?: string; variables: object } {
  const provider = env.CLINE_PROVIDER || textAt(saved, "lastUsedProvider") || "cline";
  const settings = valueAt(saved, "providers", provider, "settings");
  const hasOwnKey = env.CLINE_API_KEY && (env.CLINE_PROVIDER || provider === "cline");
  // It finds a login by itself. It starts without one only with some key, and then takes a blank one for none.
  const key = !settings || valueAt(settings, "auth") ? "" : (textAt(settings, "apiKey") ?? " ");
  return {
    model: model ?? (env.CLINE_MODEL || textAt(settings, "model")),
    variables: { CLINE_PROVIDER: provider, ...(!hasOwnKey && (key || env.CLINE_API_KEY) && { CLINE_API_KEY: key }) },
  };
}

/** The files that Cline would load from a folder of plugins. */
function pluginsIn(folder: string): string[] {
  if (!existsSync(folder) || existsSync(join(folder, "plugin.json"))) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === "node_modules") return [];
    if (!entry.isDirectory()) return entry.isFile() && /\.[jt]s$/.test(entry.name) ? [path] : [];
    const named = listAt(settingsIn(join(path, "package.json")), "cline", "plugins").flatMap((one) =>
      listAt(one, "paths"),
    );
    return named.length > 0 ? named.map((name) => resolve(path, String(name))) : pluginsIn(path);
  });
}
