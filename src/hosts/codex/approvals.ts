// Puts the app-server's requests for approval to the person.
import { parse } from "shell-quote";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchContext, LaunchRequest, PermissionRequest } from "../launch/launcher.ts";
import { listAt } from "../launch/stream.ts";

const SYSTEM_SHELL = /^(\/usr)?\/bin\/(ba|z)?sh$/;

export class Approvals {
  readonly #request: LaunchRequest;
  readonly #context: LaunchContext;
  readonly #explain: (params: unknown, message: string) => Promise<unknown>;
  /** The paths of each patch that is under way. A request names only its item. */
  readonly #patches = new Map<string | undefined, string[]>();
  /** The items that have been asked about, whose denials have been noted already. */
  readonly asked = new Set<string | undefined>();

  /** A refusal has no room for words, so `explain` gives them to the turn that has asked. */
  constructor(
    request: LaunchRequest,
    context: LaunchContext,
    explain: (params: unknown, message: string) => Promise<unknown>,
  ) {
    this.#request = request;
    this.#context = context;
    this.#explain = explain;
  }

  read(method: string, params: unknown): void {
    const id = textAt(params, "item", "id");
    const changes = listAt(params, "item", "changes");
    const paths = changes.flatMap((change) => [
      textAt(change, "path") ?? [],
      textAt(change, "kind", "move_path") ?? [],
    ]);
    if (method === "item/started" && changes.length > 0) this.#patches.set(id, paths.flat());
    if (method === "item/completed") this.#patches.delete(id);
  }

  /** Undefined for any other request, such as a question, or rights for the rest of the turn. */
  async answer(method: string, params: unknown): Promise<object | undefined> {
    const wanted = this.#wantedBy(method, params);
    if (!wanted) return undefined;
    this.asked.add(textAt(params, "itemId"));
    const permission = await this.#context.askPermission(wanted);
    if (!permission.isAllowed)
      await this.#explain(params, `Your request for approval is denied. ${permission.message}`);
    const verdict = permission.isAllowed ? "accept" : "decline";
    return method.startsWith("item/") ? { decision: verdict } : { action: verdict, content: null, _meta: null };
  }

  #wantedBy(method: string, params: unknown): PermissionRequest | undefined {
    const reason = textAt(params, "reason");
    if (method === "item/commandExecution/requestApproval") return commandIn(params, this.#request);
    if (method === "item/fileChange/requestApproval") {
      const paths = this.#patches.get(textAt(params, "itemId"));
      const subject = [paths ?? [], textAt(params, "grantRoot") ?? []].flat().join("\n");
      return paths && { tool: "apply_patch", kind: "path", subject, reason };
    }
    const isToolCall = textAt(params, "_meta", "codex_approval_kind") === "mcp_tool_call";
    if (method !== "mcpServer/elicitation/request" || !isToolCall) return undefined;
    const subject = JSON.stringify({
      question: textAt(params, "message"),
      input: valueAt(params, "_meta", "tool_params"),
    });
    return { tool: `mcp__${textAt(params, "serverName")}`, kind: "other", subject };
  }
}

function commandIn(params: unknown, { env }: LaunchRequest): PermissionRequest {
  const { kind = "command", networkApprovalContext: network, additionalPermissions: more } = Object(params);
  const [command, cwd, reason] = ["command", "cwd", "reason"].map((name) => textAt(params, name));
  if (command && kind === "command" && !network && !more)
    return { tool: "shell", kind: "command", subject: scriptOf(command, env.SHELL), cwd, reason };
  const subject = JSON.stringify({ kind, command, network: network ?? undefined, more: more ?? undefined });
  return { tool: "shell", kind: "other", subject, cwd, reason };
}

/** What the model wrote, without the shell that Codex puts around it. The model can name a shell too, which must show. */
function scriptOf(command: string, ownShell: string | undefined): string {
  // The parser throws at some uses of `${`, and expands the others.
  if (command.includes("${")) return command;
  const [shell, flag, script, ...rest] = parse(command, (name) => `$${name}`);
  const isUsual = typeof shell === "string" && (shell === ownShell || SYSTEM_SHELL.test(shell));
  return isUsual && (flag === "-lc" || flag === "-c") && typeof script === "string" && rest.length === 0
    ? script
    : command;
}
