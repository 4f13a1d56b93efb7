// Answers Claude Code's `can_use_tool`.
import { quote } from "shell-quote";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchContext, LaunchRequest, PermissionRequest } from "../launch/launcher.ts";
import { listAt } from "../launch/stream.ts";
import { SHELLS } from "./shells.ts";

type Decision = { behavior: "allow"; updatedInput: object } | { behavior: "deny"; message: string };

interface Sources extends Pick<LaunchContext, "askPermission"> {
  /** Asks Claude Code itself, which knows an administrator's settings too. Resolves to undefined if it refuses. */
  call(subtype: string): Promise<unknown>;
}

/** With any other key, a call may ask for more than its command shows. */
const KEYS_OF_COMMAND = ["command", "description", "timeout", "run_in_background", "dangerouslyDisableSandbox"];
const FILE_TOOLS = ["Read", "Edit", "MultiEdit", "Write", "NotebookEdit"];

export async function decide(call: unknown, { confinement }: LaunchRequest, sources: Sources): Promise<Decision> {
  const input: Record<string, unknown> = { ...(valueAt(call, "input") as object) };
  const wanted = requestOf(call, input);
  // What follows reads and quotes a command as Bash does.
  if (wanted.tool === "Bash" && wanted.kind === "command" && isUnremarkable(call) && !input.dangerouslyDisableSandbox) {
    if (confinement?.isAvailable && (await staysInside(wanted.subject, sources)))
      return { behavior: "allow", updatedInput: input };
    const confined = confinement?.checks?.get(wanted.subject.trim());
    if (confined) return { behavior: "allow", updatedInput: { ...input, command: quote(confined()) } };
  }
  const permission = await sources.askPermission(wanted);
  return permission.isAllowed
    ? { behavior: "allow", updatedInput: input }
    : { behavior: "deny", message: permission.message };
}

/** It asks only because it cannot read the command, or has no rule for it, and not because of a rule or a danger. */
function isUnremarkable(call: unknown): boolean {
  const isMarked = ["matched_ask_rule", "decision_reason_rule_source", "classifier_approvable"].some(
    (key) => valueAt(call, key) !== undefined,
  );
  return !isMarked && ["other", "subcommandResults"].includes(textAt(call, "decision_reason_type") ?? "other");
}

function requestOf(call: unknown, input: Record<string, unknown>): PermissionRequest {
  const tool = textAt(call, "tool_name") ?? "A tool";
  const reasons = [
    input.dangerouslyDisableSandbox && "It would run outside the sandbox.",
    textAt(input, "description"),
    textAt(call, "decision_reason"),
  ];
  // For a command that leaves the sandbox, the reason that it gives is only the name of that key.
  const reason = reasons.filter((one) => one && one !== "dangerouslyDisableSandbox").join(" ") || undefined;
  const isPlain = SHELLS.includes(tool) && Object.keys(input).every((key) => KEYS_OF_COMMAND.includes(key));
  const command = isPlain && textAt(input, "command");
  if (command) return { tool, kind: "command", subject: command, reason };
  const path = FILE_TOOLS.includes(tool) && (textAt(input, "file_path") ?? textAt(input, "notebook_path"));
  return path
    ? { tool, kind: "path", subject: path, reason }
    : { tool, kind: "other", subject: JSON.stringify(input), reason };
}

/** Of several commands in one, it does not say that one has met a rule. So any that holds a rule's words is asked about. */
async function staysInside(command: string, { call }: Sources): Promise<boolean> {
  const [sandbox, settings] = await Promise.all([call("get_sandbox_dialog"), call("get_settings")]);
  const excluded = valueAt(sandbox, "excluded_commands");
  if (valueAt(sandbox, "enabled") !== true || !Array.isArray(excluded) || !valueAt(settings, "effective")) return false;
  if (listAt(sandbox, "dependencies", "errors").length > 0) return false;
  const asked = listAt(settings, "effective", "permissions", "ask")
    .map(String)
    .flatMap((rule) => (/^Bash(\(|$)/.test(rule) ? rule.slice("Bash".length) : []));
  const bare = command.replace(/["'\\]/g, "");
  const wordsOf = (pattern: unknown) => String(pattern).split(/[\s:*"'\\()]/);
  return ![...excluded, ...asked].some((pattern) => wordsOf(pattern).every((word) => bare.includes(word)));
}
