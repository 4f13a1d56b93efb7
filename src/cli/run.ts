import { type BridgeError, exitCodeOf, toBridgeError } from "../base/errors.ts";
import { noteFault, noting } from "../base/faults.ts";
import { withHeredoc } from "../base/fill-in.ts";
import { toName } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { BLANK } from "../base/suggestion.ts";
import { printable } from "../base/text.ts";
import { type Context, connect, withContext } from "../context/context.ts";
import { HAS_SH } from "../platform/facts.ts";
import { type Dialect, errorText, inDialect, jsonText, plainText, type Reply, withFlags } from "../replies/reply.ts";
import { type GlobalOptions, runVerb, type Terminal, type Verb } from "../verbs/verb.ts";
import { commandIn } from "./argv.ts";
import { type Command, commandNamed, commandsOf } from "./commands.ts";
import { type Io, PROCESS_IO } from "./io.ts";
import { type Parsed, parse, type Question } from "./parse.ts";
import { readTextFrom } from "./text-file.ts";
import { argsOf, stdinReaders } from "./values.ts";

export interface Program {
  verbs: Verb[];
  /** What runs if no command is named. */
  alone?: Verb;
  /** Answers `--help`, `--version` and a word that is no command. */
  explain?(question: Question, commands: Command[]): Promise<string>;
}

/** Who has called is known only once the board is open. */
interface Reader {
  isPerson?: boolean;
}

export async function runCli(argv: string[], { verbs, alone, explain }: Program, io = PROCESS_IO): Promise<void> {
  const commands = commandsOf(verbs);
  // Until the line has been parsed, this is the best guess at how to report that it cannot be.
  let options: GlobalOptions = { json: argv.includes("--json") };
  const reader: Reader = {};
  try {
    const parsed = parse(argv, commands, alone);
    if ("asks" in parsed) return void (await io.print(1, (await explain?.(parsed, commands)) ?? ""));
    options = parsed.options;
    await runParsed(parsed, reader, io);
  } catch (thrown) {
    const error = toBridgeError(thrown);
    const command = commandNamed(commandIn(argv), commands);
    io.setExitCode(exitCodeOf(error));
    if (error === thrown) await trace(error, command, io);
    if (options.json && command?.refuseAsJson) await command.refuseAsJson(error);
    else await report(error, options, reader, io).catch(noting("printing an error"));
  }
}

async function runParsed(parsed: Parsed, reader: Reader, io: Io): Promise<void> {
  const { verb, options } = parsed;
  const args = await argsOf(parsed, io);
  const terminal = terminalOf(parsed, reader, io);
  if (verb.inTerminal) return verb.inTerminal(args, terminal);
  const call = {
    face: "cli",
    wantsData: options.json === true,
    // A command is given up by ending it. Loading the class takes time, so that waits until a verb asks.
    get signal() {
      return new AbortController().signal;
    },
  } as const;
  await terminal.answer((context) => runVerb(verb, context, args, call), { stopsWork: verb.stopsWork });
}

function terminalOf({ options, typed }: Parsed, reader: Reader, io: Io): Terminal {
  const warned = new Set<string>();
  const connection = connect(io.env, (message) => {
    if (!warned.has(message)) void io.print(2, printable(`agentbridge: ${message}`));
    warned.add(message);
  });
  const { as, project, json } = options;
  return {
    options,
    readsStdin: stdinReaders(typed, "-", "/dev/stdin") > 0,
    readFile: (path, name) => readTextFrom(path, name, io),
    answer: (operation, viewOptions) =>
      withContext(connection, { via: "cli", as, project, cwd: io.cwd(), ...viewOptions }, async (context) => {
        reader.isPerson = context.caller.actor.name === HUMAN;
        const reply = await operation(context);
        if (reply?.isFailure) io.setExitCode(1);
        if (reply)
          await io.print(
            1,
            json ? jsonText(await reply.json()) : await textFor(context, reply, dialectOf(options, reader), io),
          );
        if (!io.hasLostOutput()) await context.receipts.record(json ? "data" : "text");
      }),
  };
}

/** An unexpected error has been logged already, with its stack. */
async function trace(error: BridgeError, command: Command | undefined, { env }: Io): Promise<void> {
  // Nobody reads the courier's output.
  if (command?.name === "courier") noteFault("delivering, and stopped", error);
  else if (env.AGENTBRIDGE_DEBUG) (await import("../faults/log.ts")).traceError(error, env);
}

async function textFor({ caller }: Context, reply: Reply, dialect: Dialect, io: Io): Promise<string> {
  if (caller.actor.name !== HUMAN && reply.next && Object.values(reply.next.options).includes(BLANK)) {
    const next = withHeredoc(dialect.word(reply.next), HAS_SH);
    return `${plainText({ ...reply, next: undefined }, dialect)}\nNext: ${printable(next)}`;
  }
  // Some hosts run an agent's commands in a terminal of their own.
  const hasTable = reply.parts.some((part) => typeof part !== "string");
  const columns = hasTable && !caller.host && !caller.runLevel ? io.columns() : undefined;
  if (!columns) return plainText(reply, dialect);
  const { renderTable } = await import("../replies/terminal.ts");
  return plainText(reply, dialect, (table) => renderTable(table, columns));
}

function dialectOf({ as, project }: GlobalOptions, { isPerson }: Reader, error?: BridgeError): Dialect {
  // A flag that was itself the mistake must not be part of the advice.
  if (error?.code === "BAD_INPUT" || error?.code === "UNKNOWN_PROJECT")
    return withFlags({ as: toName(as ?? "") }, isPerson);
  return withFlags({ as: toName(as ?? ""), project: toName(project ?? "") }, isPerson);
}

async function report(error: BridgeError, options: GlobalOptions, reader: Reader, io: Io): Promise<void> {
  const dialect = dialectOf(options, reader, error);
  const { code, message, next } = error;
  if (options.json) await io.print(1, jsonText({ error: { code, message, next: inDialect(next, dialect) } }));
  else await io.print(2, errorText(error, dialect));
}
