import { textAt, valueAt } from "../common/host.ts";
import type { AgentProcess, LaunchContext, LaunchRequest, ProcessSpec } from "../launch/launcher.ts";

interface Listeners extends Pick<ProcessSpec, "beforeStop"> {
  /** `session` is the id of the session that the event belongs to. */
  onEvent(event: unknown, session: string | undefined): void;
  /** Gives what the hook has to say, if anything. */
  onHook(type: string | undefined, input: unknown): object | undefined;
}

/** The rest is the user's settings, words in pieces, or the same again for its own interface. */
const LOGGED =
  /^(user\.message|assistant\.(message|usage)|tool\.execution_(start|complete)|model\.call_failure|(permission|subagent)\..+|session\.(start|resume|idle|error|warning|info|compaction_.+))$/;

/** Starts Copilot CLI as a server, and speaks its JSON-RPC. */
export class CopilotRpc {
  readonly agent: AgentProcess;
  readonly #waiting = new Map<unknown, (reply: Record<string, unknown>) => void>();
  #calls = 0;

  constructor(context: LaunchContext, { args, model }: LaunchRequest, { onEvent, onHook, beforeStop }: Listeners) {
    this.agent = context.start({
      args: [...args, "--headless", "--stdio"],
      // With a provider of the user's own, it does not start without a model.
      env: model ? { COPILOT_MODEL: model } : {},
      isFramed: true,
      beforeStop,
      isPrivate: ({ error, params }) => !error && !LOGGED.test(textAt(params, "event", "type") ?? ""),
      onMessage: (message) => {
        const { id, method, params } = message;
        if (method === undefined) this.#waiting.get(id)?.(message);
        else if (method === "session.event") onEvent(valueAt(params, "event"), textAt(params, "sessionId"));
        else if (method === "hooks.invoke")
          this.#send({ id, result: { output: onHook(textAt(params, "hookType"), valueAt(params, "input")) } });
        // It would wait for ever for a reply.
        else if (id !== undefined) this.#send({ id, error: { code: -32601, message: "Nobody attends this run." } });
      },
    });
  }

  /** It never settles if the process ends first. */
  call(method: string, params: object = {}): Promise<unknown> {
    const id = ++this.#calls;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => {
        this.#waiting.delete(id);
        if (error) reject(new Error(textAt(error, "message") ?? `Copilot CLI refused ${method}.`));
        else resolve(result);
      });
      this.#send({ id, method, params });
    });
  }

  #send(message: object): void {
    this.agent.send({ jsonrpc: "2.0", ...message });
  }
}
