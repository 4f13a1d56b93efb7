// Copilot CLI does not ask about what the user has once approved, or a hook of theirs allows. So a hook of ours sees
// every call first, and makes it ask. The person is not asked from within that hook, which would time out.
import { textAt, valueAt } from "../common/host.ts";
import { confinedCheck } from "../launch/checks.ts";
import type { LaunchContext, LaunchRequest } from "../launch/launcher.ts";
import { type Action, actionOfCall, actionOfRequest, questionAbout, verdictOn } from "./rights.ts";

type Decision = { kind: "approve-once" } | { kind: "reject"; feedback: string };
type Sources = Pick<LaunchContext, "emit" | "askPermission">;

const APPROVAL = { kind: "approve-once" } as const;

export class Approvals {
  readonly #request: LaunchRequest;
  readonly #sources: Sources;
  /** The commands that run a check in our sandbox. Each is good for one call. */
  readonly #confined: string[] = [];

  constructor(request: LaunchRequest, sources: Sources) {
    this.#request = request;
    this.#sources = sources;
  }

  /** The output of the `preToolUse` hook. It allows nothing, so that an organisation's rules still apply. */
  beforeTool(call: unknown): object | undefined {
    const action = actionOfCall(call, this.#request);
    const verdict = verdictOn(action, this.#request);
    if (verdict === "within") return undefined;
    if (verdict !== "beyond")
      return { permissionDecision: "deny", permissionDecisionReason: this.#deny(action, verdict) };
    const command = confinedCheck(questionAbout(action, this.#request), this.#request);
    if (!command) return { permissionDecision: "ask", permissionDecisionReason: "It is beyond the run's level." };
    this.#confined.push(command);
    return { modifiedArgs: { ...(action.input as object), command } };
  }

  /** Never chooses "always", which it would write into the user's settings. */
  async answer(asked: unknown): Promise<Decision> {
    const action = actionOfRequest(asked, this.#request);
    const at = action.kind === "command" ? this.#confined.indexOf(action.command) : -1;
    if (at !== -1) this.#confined.splice(at, 1);
    const verdict = at === -1 ? verdictOn(action, this.#request) : "within";
    if (typeof verdict === "object") return { kind: "reject", feedback: this.#deny(action, verdict) };
    // A hook of the user's, or an organisation's policy, may want a person to decide.
    const needsPerson = textAt(asked, "kind") === "hook" || valueAt(asked, "managedApprovalRequired") === true;
    if (verdict === "within" && !needsPerson) return APPROVAL;
    if (this.#request.level !== "edit")
      return { kind: "reject", feedback: this.#deny(action, { refusal: "That needs a person's approval." }) };

    const question = questionAbout(action, this.#request);
    const permission = await this.#sources.askPermission(question);
    if (!permission.isAllowed) return { kind: "reject", feedback: permission.message };
    // A link may have been turned elsewhere while the person decided.
    return questionAbout(action, this.#request).subject === question.subject
      ? APPROVAL
      : { kind: "reject", feedback: this.#deny(action, { refusal: "That path now leads elsewhere." }) };
  }

  #deny({ tool, input }: Action, { refusal }: { refusal: string }): string {
    this.#sources.emit({ type: "denied", name: tool, input });
    return refusal;
  }
}
