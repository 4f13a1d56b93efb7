import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, Trouble } from "../launch/launcher.ts";
import { contextOf, numberAt, troubleOf } from "../launch/stream.ts";

/** It counts in billionths of an AI credit, which GitHub prices at one cent. */
const NANO_CREDITS_PER_USD = 1e11;
const STATUS_OF_TYPE: Record<string, number> = { authentication: 401, rate_limit: 429, quota: 429 };

/** Reads a session's events, from the prompt until it is idle. */
export class CopilotTurn {
  readonly #emit: (event: AgentEvent) => void;
  readonly #onEnd: () => unknown;
  #usage: Usage = {};
  #window: number | undefined;
  #trouble: Trouble | undefined;
  /** The last message that has come in pieces. */
  #streamed: string | undefined;
  #answer: string | undefined;
  #hasBegun = false;

  constructor(emit: (event: AgentEvent) => void, onEnd: () => unknown) {
    this.#emit = emit;
    this.#onEnd = onEnd;
  }

  read(event: unknown): void {
    const [type, data] = [textAt(event, "type"), valueAt(event, "data")];
    const id = textAt(data, "toolCallId");
    const isOwn = !textAt(event, "agentId");
    if (type === "assistant.usage") this.#count(data, isOwn);
    else if (type === "tool.execution_start")
      this.#emit({ type: "tool", id, name: textAt(data, "toolName") ?? "tool", input: valueAt(data, "arguments") });
    else if (type === "tool.execution_complete") {
      const output = textAt(data, "result", "content") ?? textAt(data, "error", "message");
      this.#emit({ type: "tool_result", id, isError: valueAt(data, "success") !== true, output });
    } else if (isOwn) this.#readOwn(type, data);
  }

  /** What counts only if it is not a subagent's. */
  #readOwn(type: string | undefined, data: unknown): void {
    const [piece, status] = [textAt(data, "deltaContent"), numberAt(data, "statusCode")];
    if (type === "user.message") this.#hasBegun = true;
    else if (type === "session.usage_info") this.#window = numberAt(data, "tokenLimit");
    else if (type === "assistant.reasoning_delta" && piece) this.#emit({ type: "thinking", text: piece });
    else if (type === "assistant.message_delta" && piece) {
      this.#streamed = textAt(data, "messageId");
      this.#emit({ type: "text", text: piece });
    } else if (type === "assistant.message") {
      this.#trouble = undefined;
      this.#answer = textAt(data, "content");
      if (this.#answer && textAt(data, "messageId") !== this.#streamed)
        this.#emit({ type: "text", text: this.#answer });
    }
    // After a 401 it renews its token, and soon gives up if that does not help.
    else if (type === "model.call_failure" && status !== 401)
      this.#emit({ type: "retry", ...copilotTrouble(textAt(data, "errorMessage") ?? "A request has failed.", status) });
    else if (type === "session.error") {
      const message = textAt(data, "message") ?? "Copilot CLI has failed.";
      this.#trouble = copilotTrouble(message, STATUS_OF_TYPE[textAt(data, "errorType") ?? ""] ?? status);
    } else if (type === "session.idle" && (this.#hasBegun || this.#trouble))
      this.#end(valueAt(data, "aborted") === true);
  }

  #end(isAborted: boolean): void {
    const trouble = this.#trouble ?? (isAborted ? copilotTrouble("Copilot CLI broke off its turn.") : undefined);
    this.#emit(trouble ? { type: "error", ...trouble } : { type: "answer", text: this.#answer });
    this.#onEnd();
  }

  /** Its `cost` is a multiplier, and zero for a provider of the user's own. */
  #count(data: unknown, isOwn: boolean): void {
    const credits = numberAt(data, "copilotUsage", "totalNanoAiu");
    const request = {
      inputTokens: numberAt(data, "inputTokens"),
      outputTokens: numberAt(data, "outputTokens"),
      cachedTokens: numberAt(data, "cacheReadTokens"),
      costUsd: credits ? credits / NANO_CREDITS_PER_USD : undefined,
    };
    this.#usage = sumUsage(this.#usage, request);
    this.#emit({ type: "usage", usage: this.#usage });
    // Side jobs, such as a summary, have requests of their own.
    const isConversation = (textAt(data, "interactionType") ?? "conversation-agent") === "conversation-agent";
    if (isOwn && isConversation) contextOf(request, this.#window).forEach(this.#emit);
  }
}

export function copilotTrouble(message: string, status?: number): Trouble {
  if (/session.* not found/i.test(message)) return { code: "BAD_OPTION", message };
  const isLoggedOut = /no GitHub OAuth token|not authenticated/i.test(message);
  return troubleOf(message, isLoggedOut ? 401 : status === 402 ? 429 : status);
}
