// What an organisation's settings for Claude Code forbid. They may come from a file, the system's policies or a server.
import { textAt, valueAt } from "../../../hosts/common/host.ts";
import { account, runChild } from "../child.ts";
import { type Exam, PLUGIN, type ScratchBoard } from "../exam.ts";
import { failure, ok, type Result, skipped, warning } from "../finding.ts";
import { listAt } from "../values.ts";

/** With no prompt it calls no model. None of the person's own hooks or servers is started. */
const ARGS = [
  ...["--strict-mcp-config", "--settings", '{"disableAllHooks":true}', "--no-session-persistence"],
  ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
];
const REQUEST = { type: "control_request", request_id: "doctor", request: { subtype: "get_settings" } };

const MANAGED = "Your organisation's settings for Claude Code";
const FIX = "Only its administrator can change that.";

/** The managed settings, or the finding that they are not known. */
export type Policy = { settings: unknown } | Result;

export async function askPolicy(program: string, { cwd, env }: ScratchBoard, exam: Exam): Promise<Policy> {
  const outcome = await runChild({ program, args: ARGS, cwd, env, stdin: `${JSON.stringify(REQUEST)}\n` }, exam);
  const reply = outcome.stdout.split("\n").find((line) => /^\{"type":"control_response".*"sources".*\}$/.test(line));
  // Its output may hold the person's settings, and so their keys.
  if (!reply) return skipped(`${MANAGED} could not be read. It ${account({ ...outcome, stdout: "" })}`);
  const sources = listAt(JSON.parse(reply), "response", "response", "sources");
  const managed = sources.find((one) => textAt(one, "source") === "policySettings");
  return { settings: valueAt(managed, "settings") };
}

export function checkHooksAllowed(policy: Policy, hasPlugin: boolean): Result {
  if ("status" in policy) return policy;
  const { settings } = policy;
  const isPluginManaged = hasPlugin && valueAt(settings, "enabledPlugins", PLUGIN) === true;
  const key =
    isSet(settings, "disableAllHooks") ??
    (isPluginManaged ? undefined : isSet(settings, "allowManagedHooksOnly")) ??
    (hasPlugin ? undefined : takesOnlyPlugins(settings, "hooks"));
  if (!key) return ok("Hooks are switched on.");
  const fix = `${FIX} Until then, an open session hears of a task only when it checks its inbox.`;
  return failure(`${MANAGED} have ${key}, so none of our hooks runs.`, fix);
}

/** All but the hooks. */
export function checkPolicy(policy: Policy, hasPlugin: boolean): Result[] {
  if ("status" in policy) return [];
  const { settings } = policy;
  const names = (key: string) => listAt(settings, key).map((one) => textAt(one, "serverName"));
  // An entry may name a server by its command, which is left for Claude Code to match.
  const isUnlisted =
    Array.isArray(valueAt(settings, "allowedMcpServers")) &&
    !listAt(settings, "allowedMcpServers").some((one) => JSON.stringify(one).includes("agentbridge"));
  const effects = [
    [isSet(settings, "allowManagedPermissionRulesOnly"), "our allow-rules do not count, nor a run's rules"],
    [isSet(settings, "disableSideloadFlags"), "a run that needs our MCP server cannot start"],
    [names("deniedMcpServers").includes("agentbridge") && "deniedMcpServers", "our MCP server is not loaded"],
    [isUnlisted && "allowedMcpServers", "our MCP server is not loaded"],
    [!hasPlugin && takesOnlyPlugins(settings, "mcp"), "our MCP server is loaded only from the plugin"],
  ];
  return effects.flatMap(([key, effect]) => (key ? warning(`${MANAGED} have ${key}, so ${effect}.`, FIX) : []));
}

function isSet(settings: unknown, key: string): string | undefined {
  return valueAt(settings, key) === true ? key : undefined;
}

function takesOnlyPlugins(settings: unknown, part: string): string | undefined {
  const key = "strictPluginOnlyCustomization";
  return listAt(settings, key).includes(part) ? key : isSet(settings, key);
}
