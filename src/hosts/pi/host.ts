import type { Host } from "../common/host.ts";
import { pluginDialect } from "../common/plugin.ts";

/** Our extension sets it, since pi does not. */
export const PID_VARIABLE = "AGENTBRIDGE_PI_PID";

export const pi: Host = {
  name: "pi",
  marks: (env) => Boolean(env.PI_CODING_AGENT),
  sessionVariable: "PI_SESSION_ID",
  pidVariable: PID_VARIABLE,
  sessionMarkers: ["PI_CODING_AGENT", "PI_SESSION_FILE"],
  client: /^pi$/,
  settings: { folder: ".pi", variable: "PI_CODING_AGENT_DIR" },
  profiles: { variable: "PI_CODING_AGENT_DIR", login: [] },
  reopen: (conversation) => ["--session", conversation],
  hook: pluginDialect,
  waker: { kind: "bell", title: "extension" },
};
