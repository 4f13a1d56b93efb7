// One launch of Claude Code, whose input stays open for its requests and for messages until it has nothing left to do.
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, AgentProcess, LaunchContext, LaunchRequest, ProcessSpec } from "../launch/launcher.ts";
import { Receipts } from "../launch/receipts.ts";
import { WINDOW_REQUEST } from "./meters.ts";
import { decide } from "./permissions.ts";
import { claudeReader } from "./stream.ts";

type Line = Record<string, unknown>;

/** It then says when it is idle. A result does not mean that, as a subagent may still be at work, and may ask. */
const TELL_STATE = { CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: "1" };

export class Conversation {
  readonly #request: LaunchRequest;
  readonly #context: LaunchContext;
  readonly #agent: AgentProcess;
  readonly #receipts = new Receipts();
  readonly #replies = new Map<string | undefined, (reply: unknown) => void>();
  /** The calls that it has asked about, whose denials have been noted already. */
  readonly #asked = new Set<string | undefined>();
  #state: "open" | "closed" | "dismissed" = "open";
  #tellsState = false;
  /** An answer that a waiting message is about to outdate. */
  #heldAnswer: AgentEvent | undefined;
  /** Whether the model has replied since the last result, which is the only line that has a cost. */
  #owesCost = false;
  #onResult = (): void => {};

  constructor(request: LaunchRequest, context: LaunchContext, { args, env }: Pick<ProcessSpec, "args" | "env">) {
    this.#request = request;
    this.#context = context;
    const read = claudeReader((event) => this.#emit(event), request, this.#asked);
    const onMessage = (line: Line) => {
      if (this.#state === "dismissed") return;
      read(line);
      this.#follow(line);
    };
    // The user's settings may hold keys.
    const isPrivate = (line: Line) => valueAt(line, "response", "response", "effective") !== undefined;
    const privacy = request.confinement?.isAvailable && { isPrivate };
    const beforeStop = () => (this.#owesCost && this.#state === "open" ? this.#interrupt() : undefined);
    this.#agent = context.start({ args, env: { ...env, ...TELL_STATE }, onMessage, beforeStop, ...privacy });
  }

  async hold(): Promise<void> {
    const { prompt, images, needsWindow } = this.#request;
    if (needsWindow) this.#agent.send(WINDOW_REQUEST);
    const pictures = images.map(({ mediaType, data }) => ({
      type: "image",
      source: { type: "base64", media_type: mediaType, data: data.toString("base64") },
    }));
    this.#agent.send(userMessage(prompt, pictures));
    this.#context.listen((text) => this.#tell(text));
    try {
      await this.#agent.ended;
    } finally {
      this.#state = "closed";
      this.#receipts.giveUp();
    }
    if (this.#heldAnswer) this.#context.emit(this.#heldAnswer);
  }

  /** It takes the text with its next tool result, or else in a further turn, whose answer then counts. */
  async #tell(text: string): Promise<boolean> {
    return this.#state === "open" && this.#receipts.expect((uuid) => this.#agent.send({ ...userMessage(text), uuid }));
  }

  /** A signal ends it without a result, and no budget would count what the run has cost. */
  #interrupt(): Promise<void> {
    this.#agent.send({ type: "control_request", request_id: "interrupt", request: { subtype: "interrupt" } });
    return new Promise((resolve) => {
      this.#onResult = resolve;
    });
  }

  #emit(event: AgentEvent): void {
    if (event.type === "answer" || event.type === "error") this.#heldAnswer = undefined;
    // A run that has answered is no longer stopped at its budget.
    if (event.type === "answer" && this.#receipts.isAnyAwaited) this.#heldAnswer = event;
    else this.#context.emit(event);
  }

  #follow(line: Line): void {
    const { type, subtype, state } = line;
    if (type === "stream_event" || type === "assistant" || type === "result") this.#owesCost = type !== "result";
    if (type === "result") this.#onResult();
    if (type === "control_request") void this.#answer(line);
    else if (type === "control_response")
      this.#replies.get(textAt(line, "response", "request_id"))?.(valueAt(line, "response", "response"));
    else if (type === "command_lifecycle" && state !== "queued")
      this.#receipts.settle(textAt(line, "command_uuid"), state === "started");
    else if (subtype === "session_state_changed") {
      if (state === "idle" && this.#tellsState) this.#close();
      this.#tellsState ||= state === "running";
    } else if (type === "result" && line.is_error && this.#receipts.isAnyAwaited) {
      // The message would start another turn in a run that has failed.
      this.#state = "dismissed";
      this.#agent.dismiss();
    } else if (type === "result" && (line.is_error || !this.#tellsState)) this.#close();
  }

  /** It still works through what it has been sent. */
  #close(): void {
    this.#state = "closed";
    this.#agent.endInput();
  }

  /** It would wait for ever for a request that gets no reply. */
  async #answer({ request_id, request }: Line): Promise<void> {
    const reply = (response: object) =>
      this.#agent.send({ type: "control_response", response: { request_id, ...response } });
    if (textAt(request, "subtype") !== "can_use_tool")
      return reply({ subtype: "error", error: "Nobody attends this run." });
    this.#asked.add(textAt(request, "tool_use_id"));
    const call = (subtype: string) => this.#call(`${subtype} ${request_id}`, { subtype });
    await decide(request, this.#request, { askPermission: this.#context.askPermission, call }).then(
      (response) => reply({ subtype: "success", response }),
      (error: Error) => reply({ subtype: "error", error: error.message }),
    );
  }

  #call(request_id: string, request: object): Promise<unknown> {
    return new Promise((resolve) => {
      this.#replies.set(request_id, resolve);
      this.#agent.send({ type: "control_request", request_id, request });
    }).finally(() => this.#replies.delete(request_id));
  }
}

function userMessage(words: string, pictures: object[] = []): object {
  // It would run a text such as "/config" as its own command, and never ask the model.
  const text = words.startsWith("/") ? ` ${words}` : words;
  return { type: "user", message: { role: "user", content: [...pictures, { type: "text", text }] } };
}
