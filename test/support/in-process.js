import { connect, withContext } from "../../src/context/context.ts";

/**
 * Opens a scratch machine's board in this process, for tests with too many cases to start a command for each. Like an
 * MCP server it keeps the state in memory between calls. Nothing may be sent with `wake`.
 */
export function openBoard(box) {
  const warnings = [];
  const connection = connect({ ...box.env, AGENTBRIDGE_CONFIG: box.config }, (message) => warnings.push(message));
  connection.paths.home = box.home;
  return {
    warnings,
    store: connection.store,
    /** Runs `operation(context, ...args)`. `caller` is a name, or `{ as, session }` with any other credentials. */
    call(caller, operation, ...args) {
      const { session, ...credentials } = typeof caller === "string" ? { as: caller } : caller;
      const env = { ...connection.env, AGENTBRIDGE_SESSION: session };
      const request = { via: "cli", cwd: box.project, ...credentials };
      return withContext({ ...connection, env }, request, async (context) => {
        const result = await operation(context, ...args);
        await context.receipts?.record("data");
        return result;
      });
    },
  };
}
