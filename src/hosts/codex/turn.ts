import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent } from "../launch/launcher.ts";
import { contextIn, numberAt } from "../launch/stream.ts";
import { CodexCalls, codexTrouble, kindOf, UNREPORTED_CALL } from "./items.ts";
import { quotaIn } from "./meters.ts";

/** Reads what `codex app-server` reports about one turn. */
export class CodexTurn {
  /** Subagents have threads of their own, and are reported too. */
  threadId: string | undefined;
  readonly #emit: (event: AgentEvent) => void;
  readonly #onEnd: () => void;
  readonly #calls: CodexCalls;
  #hasStarted = false;
  #usage: Usage | undefined;
  #lastCount: string | undefined;
  #streamedItem: string | undefined;
  #lastWords: string | undefined;

  constructor(emit: (event: AgentEvent) => void, onEnd: () => void, asked: ReadonlySet<string | undefined>) {
    this.#calls = new CodexCalls(asked);
    this.#emit = emit;
    this.#onEnd = onEnd;
  }

  read(method: string, params: unknown): void {
    if (method === "thread/tokenUsage/updated") this.#count(params);
    if (method === "account/rateLimits/updated") quotaIn(valueAt(params, "rateLimits")).forEach(this.#emit);
    if (textAt(params, "threadId") !== this.threadId) return;
    const text = textAt(params, "delta");
    if (method === "turn/started") this.#hasStarted = true;
    else if (method === "item/agentMessage/delta" && text) this.#say(textAt(params, "itemId"), text);
    else if (method === "item/reasoning/summaryTextDelta" && text) this.#emit({ type: "thinking", text });
    else if (method === "item/started") this.#calls.read(valueAt(params, "item"), false).forEach(this.#emit);
    else if (method === "item/completed") this.#complete(valueAt(params, "item"));
    else if (method === "error" && valueAt(params, "willRetry")) this.#report("retry", valueAt(params, "error"));
    else if (method === "turn/completed") this.#end(valueAt(params, "turn"));
  }

  /** Adds up the replies, since `total` covers the thread's earlier turns too. */
  #count(params: unknown): void {
    const figure = (name: string) => numberAt(params, "tokenUsage", "last", name);
    // The last figures come again when a thread is resumed, and with news of the rate limits.
    const count = `${textAt(params, "threadId")} ${numberAt(params, "tokenUsage", "total", "totalTokens")}`;
    const isNew = this.#hasStarted && count !== this.#lastCount;
    this.#lastCount = count;
    if (!isNew) return;
    this.#usage = sumUsage(this.#usage, {
      inputTokens: figure("inputTokens"),
      outputTokens: figure("outputTokens"),
      cachedTokens: figure("cachedInputTokens"),
    });
    this.#emit({ type: "usage", usage: this.#usage });
    if (textAt(params, "threadId") === this.threadId)
      contextIn(figure("totalTokens"), numberAt(params, "tokenUsage", "modelContextWindow")).forEach(this.#emit);
  }

  #say(item: string | undefined, text: string): void {
    this.#emit({ type: "text", text: this.#streamedItem && item !== this.#streamedItem ? `\n\n${text}` : text });
    this.#streamedItem = item;
  }

  #complete(item: unknown): void {
    this.#calls.read(item, true).forEach(this.#emit);
    const [id, text] = [textAt(item, "id"), textAt(item, "text")];
    if (kindOf(item) !== "agent_message" || !text) return;
    if (id !== this.#streamedItem) this.#say(id, text);
    this.#lastWords = text;
  }

  #report(type: "retry" | "error", error: unknown): void {
    // A turn goes on after a reply only if that called a tool.
    if (this.#usage && !this.#calls.hasAny) {
      this.#calls.hasAny = true;
      this.#emit(UNREPORTED_CALL);
    }
    this.#emit({ type, ...codexTrouble(error) });
  }

  #end(turn: unknown): void {
    if (textAt(turn, "status") === "completed") this.#emit({ type: "answer", text: this.#lastWords });
    else this.#report("error", valueAt(turn, "error") ?? { message: "Codex's turn was interrupted." });
    this.#onEnd();
  }
}
