import { join } from "node:path";
import type { Env } from "../common/host.ts";

/** Where Cline keeps the user's files, as its variables say. */
export function foldersOf(home: string, env: Env) {
  const own = env.CLINE_DIR || join(home, ".cline");
  const data = env.CLINE_DATA_DIR || join(own, "data");
  const settings = (name: string) => join(data, "settings", name);
  return {
    own,
    data,
    servers: env.CLINE_MCP_SETTINGS_PATH || settings("cline_mcp_settings.json"),
    providers: env.CLINE_PROVIDER_SETTINGS_PATH || settings("providers.json"),
    preferences: env.CLINE_GLOBAL_SETTINGS_PATH || settings("global-settings.json"),
  };
}
