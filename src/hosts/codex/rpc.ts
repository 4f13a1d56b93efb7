import { textAt } from "../common/host.ts";
import type { AgentProcess, LaunchContext } from "../launch/launcher.ts";

interface Listeners {
  onNotification?(method: string, params: unknown): void;
  /** Gives the result, or undefined for a request that it does not know. */
  onRequest?(method: string, params: unknown): Promise<object | undefined>;
}

/** The user's settings may hold keys. */
const PRIVATE_CALLS = ["config/read"];

/** Starts `codex app-server`, and speaks its JSON-RPC. */
export class CodexRpc {
  readonly agent: AgentProcess;
  readonly #waiting = new Map<unknown, (reply: Record<string, unknown>) => void>();
  readonly #private = new Set<unknown>();
  #calls = 0;

  constructor(context: LaunchContext, args: string[], { onNotification, onRequest }: Listeners = {}) {
    const answer = async (id: unknown, method: string, params: unknown) => {
      const result = await onRequest?.(method, params);
      // It would wait for ever for a reply.
      this.agent.send(result ? { id, result } : { id, error: { code: -32601, message: "Nobody attends this run." } });
    };
    this.agent = context.start({
      args,
      isPrivate: ({ id, result }) => result !== undefined && this.#private.has(id),
      onMessage: (message) => {
        const { id, method, params } = message;
        if (typeof method !== "string") this.#waiting.get(id)?.(message);
        else if (id === undefined) onNotification?.(method, params);
        else void answer(id, method, params);
      },
    });
  }

  async greet(): Promise<void> {
    // A thread's permission profile counts as experimental.
    const capabilities = { experimentalApi: true };
    await this.call("initialize", { clientInfo: { name: "agentbridge", version: VERSION }, capabilities });
    this.agent.send({ method: "initialized" });
  }

  call(method: string, params?: object): Promise<unknown> {
    const id = ++this.#calls;
    if (PRIVATE_CALLS.includes(method)) this.#private.add(id);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => {
        if (error) reject(new Error(textAt(error, "message") ?? `Codex refused ${method}.`));
        else resolve(result);
      });
      this.agent.send({ id, method, params });
    });
  }
}
