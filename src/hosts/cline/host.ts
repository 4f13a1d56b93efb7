import { denyPermission } from "../common/edits.ts";
import type { Host } from "../common/host.ts";
import { pluginDialect } from "../common/plugin.ts";

/** Its CLI sets the first for all that it starts, and its editor extension the second in the agent's terminals. */
const MARKERS = ["CLINE_CONNECTOR_CLI_LAUNCH", "CLINE_ACTIVE"];

export const cline: Host = {
  name: "cline",
  marks: (env) => MARKERS.some((name) => env[name]),
  sessionMarkers: MARKERS,
  client: /^(@cline\/core|Cline)$/,
  settings: { folder: ".cline", variable: "CLINE_DIR" },
  profiles: { variable: "CLINE_DIR", login: ["auth"], overrides: ["CLINE_API_KEY", "CLINE_DATA_DIR"] },
  reopen: (conversation) => ["--id", conversation],
  hook: { ...pluginDialect, edits: { tools: ["editor", "apply_patch"], warnsAt: "tool", refuse: denyPermission } },
  waker: { kind: "bell", title: "plugin" },
};
