import { textAt } from "../common/host.ts";
import type { AgentProcess, LaunchContext } from "../launch/launcher.ts";

/** Starts `codex app-server`, and speaks its JSON-RPC. */
export class CodexRpc {
  readonly agent: AgentProcess;
  readonly #waiting = new Map<unknown, (reply: Record<string, unknown>) => void>();
  #calls = 0;

  constructor(context: LaunchContext, args: string[], onNotification: (method: string, params: unknown) => void) {
    this.agent = context.start({
      args,
      onMessage: (message) => {
        const { id, method } = message;
        if (typeof method !== "string") this.#waiting.get(id)?.(message);
        else if (id === undefined) onNotification(method, message.params);
        // It would wait for ever for an approval or an answer.
        else this.agent.send({ id, error: { code: -32601, message: "Nobody attends this run." } });
      },
    });
  }

  async greet(): Promise<void> {
    await this.call("initialize", { clientInfo: { name: "agentbridge", version: VERSION } });
    this.agent.send({ method: "initialized" });
  }

  call(method: string, params?: object): Promise<unknown> {
    const id = ++this.#calls;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => {
        if (error) reject(new Error(textAt(error, "message") ?? `Codex refused ${method}.`));
        else resolve(result);
      });
      this.agent.send({ id, method, params });
    });
  }
}
