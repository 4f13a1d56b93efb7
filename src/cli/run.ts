import { CommanderError } from "commander";
import { type BridgeError, exitCodeOf, toBridgeError } from "../base/errors.ts";
import { noteFault, noting } from "../base/faults.ts";
import { withHeredoc } from "../base/fill-in.ts";
import { toName } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { printable } from "../base/text.ts";
import { type Context, connect, withContext } from "../context/context.ts";
import { type Dialect, errorText, inDialect, jsonText, plainText, type Reply, withFlags } from "../replies/reply.ts";
import { hasLostOutput, isTerminal, print } from "../system/print.ts";
import { commandIn } from "./argv.ts";
import type { Call, GlobalOptions } from "./command.ts";
import { INBOX_COMMANDS } from "./commands/inbox.ts";
import { ASSIGNEE_COMMANDS, SENDER_COMMANDS } from "./commands/lifecycle.ts";
import { type Groups, parse } from "./program.ts";
import { usageError } from "./usage-error.ts";

const ASKING = ["ask", "run", "dispatch", "fanout", "race"] as const;

/** Those that `isEveryday` names are among these. */
const EVERYDAY_COMMANDS = { "Commands:": [...SENDER_COMMANDS, ...ASSIGNEE_COMMANDS, ...INBOX_COMMANDS] };

export async function runCli(argv: string[], groups: Groups = EVERYDAY_COMMANDS): Promise<void> {
  // Until the line has been parsed, this is the best guess at how to report that it cannot be.
  let options: GlobalOptions = { json: argv.includes("--json") };
  const warned = new Set<string>();
  const connection = connect(process.env, (message) => {
    if (!warned.has(message)) void print(2, printable(`agentbridge: ${message}`));
    warned.add(message);
  });
  const caller = () => ({ via: "cli", as: options.as, project: options.project, cwd: process.cwd() }) as const;
  const answer: Call<never>["answer"] = (operation, viewOptions) =>
    withContext(connection, { ...caller(), ...viewOptions }, async (context) => {
      const reply = await operation(context);
      if (reply)
        await print(1, options.json ? jsonText(await reply.json()) : await textFor(context, reply, dialectOf(options)));
      if (!hasLostOutput()) await context.receipts.record(options.json ? "data" : "text");
    });

  try {
    const parsed = parse(argv, groups);
    if (typeof parsed === "string") return void (await print(1, parsed));
    options = parsed.options;
    await parsed.spec.run({ args: parsed.args, options: options as never, answer });
  } catch (thrown) {
    const error = thrown instanceof CommanderError ? usageError(thrown, argv, groups) : toBridgeError(thrown);
    process.exitCode = exitCodeOf(error);
    if (error === thrown) await trace(error, argv);
    const verb = ASKING.find((name) => name === commandIn(argv));
    // Whoever reads their JSON expects a run's result, even for a mistyped flag.
    if (verb && options.json) await (await import("./ask.ts")).refuse(error, verb, undefined, options);
    else await report(error, options).catch(noting("printing an error"));
  }
}

/** An unexpected error has been logged already, with its stack. */
async function trace(error: BridgeError, argv: string[]): Promise<void> {
  // Nobody reads the courier's output.
  if (commandIn(argv) === "courier") noteFault("delivering, and stopped", error);
  else if (process.env.AGENTBRIDGE_DEBUG) (await import("../faults/log.ts")).traceError(error, process.env);
}

async function textFor({ caller }: Context, reply: Reply, dialect: Dialect): Promise<string> {
  if (caller.actor.name !== HUMAN && reply.next?.includes("…")) {
    const next = withHeredoc(dialect(reply.next), process.platform);
    return `${plainText({ ...reply, next: undefined }, dialect)}\nNext: ${printable(next)}`;
  }
  // Some hosts run an agent's commands in a terminal of their own.
  const hasTable = reply.parts.some((part) => typeof part !== "string");
  if (!hasTable || caller.host || caller.runLevel || !isTerminal(1)) return plainText(reply, dialect);
  const { renderTable } = await import("../replies/terminal.ts");
  return plainText(reply, dialect, (table) => renderTable(table, process.stdout.columns || 80));
}

function dialectOf({ as, project }: GlobalOptions, error?: BridgeError): Dialect {
  // A flag that was itself the mistake must not be part of the advice.
  if (error?.code === "BAD_INPUT" || error?.code === "UNKNOWN_PROJECT") return withFlags({ as: toName(as ?? "") });
  return withFlags({ as: toName(as ?? ""), project: toName(project ?? "") });
}

async function report(error: BridgeError, options: GlobalOptions): Promise<void> {
  const dialect = dialectOf(options, error);
  const { code, message, next } = error;
  if (options.json) await print(1, jsonText({ error: { code, message, next: inDialect(next, dialect) } }));
  else await print(2, errorText(error, dialect));
}
