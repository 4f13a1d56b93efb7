import { toBridgeError } from "../base/errors.ts";
import { toName } from "../base/input.ts";
import { type Connection, type Context, connect, withContext } from "../context/context.ts";
import { errorText, withFlags } from "../replies/reply.ts";

export interface Flags {
  as?: string;
  project?: string;
}

/** The board, as the caller that the command line has named. */
export class Access {
  readonly connection: Connection;
  readonly #flags: Flags;
  readonly #cwd = process.cwd();
  readonly #warned = new Set<string>();
  readonly #unshown: string[] = [];

  constructor({ as, project }: Flags) {
    this.#flags = { as, project };
    this.connection = connect(process.env, (message) => {
      if (!this.#warned.has(message)) this.#unshown.push(message);
      this.#warned.add(message);
    });
  }

  /** Leaves no trace. */
  read<Result>(operation: (context: Context) => Promise<Result>): Promise<Result> {
    return this.#withContext(operation, true);
  }

  act<Result>(operation: (context: Context) => Promise<Result>): Promise<Result> {
    return this.#withContext(operation, false);
  }

  #withContext<Result>(operation: (context: Context) => Promise<Result>, isReadOnly: boolean): Promise<Result> {
    const request = { ...this.#flags, via: "cli", cwd: this.#cwd, isEverywhere: true, isReadOnly } as const;
    return withContext(this.connection, request, async (context) => {
      const result = await operation(context);
      await context.receipts.record("data");
      return result;
    });
  }

  /** Each is handed out once. */
  takeWarnings(): string[] {
    return this.#unshown.splice(0);
  }

  /** The cause, and on the next line the way forward. */
  explain(error: unknown): string {
    return errorText(toBridgeError(error), withFlags({ as: toName(this.#flags.as ?? "") }));
  }
}
