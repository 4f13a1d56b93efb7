import type { RequestPermissionOutcome, RequestPermissionRequest } from "@agentclientprotocol/sdk/unstable";
import { firstFew, quoted } from "../../base/text.ts";
import { exceeds } from "../../board/model/task.ts";
import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, LaunchContext, LaunchRequest } from "../launch/launcher.ts";
import { contextOf, listAt, numberAt, troubleOf } from "../launch/stream.ts";
import { type Call, isAllowed, requestOf, WRITES } from "./permission.ts";

/** For an agent that never reports the end of its calls. */
const MAX_OPEN_CALLS = 256;
const MAX_KEPT_CHARACTERS = 4096;
const BEYOND_THE_LEVEL = "This run may not do that. Do what you can without it, and give your answer.";

/** What an agent does between a prompt and its answer. */
export class Turn {
  readonly sessionId: string;
  readonly #isGemini: boolean;
  readonly #request: LaunchRequest;
  readonly #emit: (event: AgentEvent) => void;
  readonly #context: LaunchContext;
  readonly #calls = new Map<string, Call>();
  #tokens: Usage = {};
  /** The reason for a denial, until the agent says or does anything more. */
  #denial: string | undefined;

  constructor(sessionId: string, agent: string | undefined, request: LaunchRequest, context: LaunchContext) {
    this.sessionId = sessionId;
    this.#isGemini = agent === "gemini-cli";
    this.#request = request;
    this.#context = context;
    this.#emit = (event) => {
      if (event.type === "text" || event.type === "tool") this.#denial = undefined;
      context.emit(event);
    };
  }

  /** Its model is then sure to be asked again. */
  get isUsingTool(): boolean {
    return this.#calls.size > 0;
  }

  takeUnansweredDenial(): string | undefined {
    const denial = this.#denial;
    this.#denial = undefined;
    return denial;
  }

  /** Takes a `session/update`. Returns the reason if the run must be stopped. */
  update(params: unknown): string | undefined {
    const update = valueAt(params, "update");
    const kind = textAt(update, "sessionUpdate");
    if (kind === "tool_call" || kind === "tool_call_update") return this.#follow(update);
    // A subagent has a session of its own.
    if (textAt(params, "sessionId") !== this.sessionId) return undefined;
    const text = textAt(update, "content", "text");
    if (kind === "agent_message_chunk" && text) this.#emit({ type: "text", text });
    else if (kind === "agent_thought_chunk" && text) {
      const isRetry = this.#isGemini && /^\[Retry \d+\/\d+\] /.test(text);
      this.#emit(isRetry ? { type: "retry", ...troubleOf(text) } : { type: "thinking", text });
    } else if (kind === "usage_update") this.#count(update);
    return undefined;
  }

  /** Never chooses "always", which the agent might write into the user's settings. */
  async decide({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionOutcome> {
    const call = this.#note(toolCall);
    const offered = (kind: string) => options.find((option) => option.kind === kind);
    const denial = await this.#denialOf(call, Boolean(offered("allow_once")), toolCall.rawInput);
    this.#denial = denial ?? this.#denial;
    const chosen = offered(denial ? "reject_once" : "allow_once");
    return chosen ? { outcome: "selected", optionId: chosen.optionId } : { outcome: "cancelled" };
  }

  /** Takes the response to the prompt, and returns how the turn has ended. */
  end(response: unknown): AgentEvent {
    const figure = (name: string) => numberAt(response, "usage", name);
    const [input, output, cachedTokens] = ["inputTokens", "outputTokens", "cachedReadTokens"].map(figure);
    if (input !== undefined && output !== undefined) {
      const outputTokens = output + (figure("thoughtTokens") ?? 0);
      // Agents differ in whether the input includes what was cached. The total always does.
      const inputTokens = Math.max(input, (figure("totalTokens") ?? 0) - outputTokens);
      this.#tokens = sumUsage(this.#tokens, { inputTokens, outputTokens, ...(cachedTokens && { cachedTokens }) });
      this.#emit({ type: "usage", usage: this.#tokens });
    }
    const reason = textAt(response, "stopReason") ?? "";
    if (reason === "end_turn") return { type: "answer" };
    const message = `The agent stopped before it had answered in full, for the reason ${quoted(reason, 40)}.`;
    return { type: "error", code: "AGENT_FAILED", message };
  }

  /** The words for the agent, unless the level or the person allows the call. */
  async #denialOf(call: Call, canBeAllowed: boolean, input: unknown): Promise<string | undefined> {
    if (canBeAllowed && isAllowed(call, this.#request)) return undefined;
    const asked = canBeAllowed ? requestOf(call, this.#request) : undefined;
    if (asked) {
      const answer = await this.#context.askPermission(asked);
      if (!answer.isAllowed) return answer.message;
      // A link may have been turned elsewhere while the person decided.
      if (requestOf(call, this.#request)?.subject === asked.subject) return undefined;
    }
    this.#emit({ type: "denied", name: nameOf(call), input });
    return BEYOND_THE_LEVEL;
  }

  #count(update: unknown): void {
    const costUsd = numberAt(update, "cost", "amount");
    if (costUsd !== undefined && textAt(update, "cost", "currency") === "USD")
      this.#emit({ type: "usage", usage: { costUsd } });
    contextOf({ inputTokens: numberAt(update, "used") }, numberAt(update, "size")).forEach(this.#emit);
  }

  #follow(update: unknown): string | undefined {
    const call = this.#note(update);
    const id = textAt(update, "toolCallId");
    const status = textAt(update, "status");
    if (status !== "completed" && status !== "failed") return undefined;
    this.#calls.delete(id ?? "");
    const output = listAt(update, "content").flatMap((part) => textAt(part, "content", "text") ?? []);
    this.#emit({ type: "tool_result", id, isError: status === "failed", output: output.join("\n") });
    const { level } = this.#request;
    if (status === "failed" || exceeds(level, "plan") || !WRITES.includes(call.kind ?? "")) return undefined;
    const what = firstFew(call.paths, 3, (path) => quoted(path, 200)) || "a file";
    return `The agent changed ${what} without permission in a ${level} run, and was stopped. Check the change. Then set the agent to ask first, or take "${level}" out of its "permissions" in config.json.`;
  }

  /** Each message has only the fields that have changed. */
  #note(update: unknown): Call {
    const id = textAt(update, "toolCallId") ?? "";
    const known = this.#calls.get(id);
    const input = valueAt(update, "rawInput");
    const title = textAt(update, "title") ?? known?.title;
    const places = [...listAt(update, "locations"), ...listAt(update, "content")];
    const call = {
      kind: textAt(update, "kind") ?? known?.kind,
      title,
      // Gemini CLI sends no input, and has the command as the title. Elsewhere a title may be the model's own words.
      command: textAt(input, "command") ?? (this.#isGemini ? title : known?.command),
      input: Object.keys(input ?? {}).length > 0 ? JSON.stringify(input) : known?.input,
      folder: textAt(input, "cwd") ?? textAt(input, "workdir") ?? known?.folder,
      server: textAt(update, "_meta", "gemini-cli", "mcp", "server_name") ?? known?.server,
      paths: [...new Set([...(known?.paths ?? []), ...places.flatMap((place) => textAt(place, "path") ?? [])])],
    };
    if (!known) this.#emit({ type: "tool", id, name: textAt(update, "name") ?? nameOf(call), input });
    const kept = (text?: string) => (text && text.length <= MAX_KEPT_CHARACTERS ? text : undefined);
    this.#calls.set(id, { ...call, title: kept(title), command: kept(call.command), input: kept(call.input) });
    const [oldest = ""] = this.#calls.keys();
    if (this.#calls.size > MAX_OPEN_CALLS) this.#calls.delete(oldest);
    return call;
  }
}

function nameOf({ title, kind }: Call): string {
  return title ?? kind ?? "tool";
}
