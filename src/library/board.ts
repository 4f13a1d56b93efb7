import { checksOf } from "../args/check.ts";
import { valuesOf } from "../args/fields.ts";
import { exactJson } from "../base/exact-json.ts";
import { parseExactly } from "../base/parse-exactly.ts";
import { type Connection, type Context, connect, withContext } from "../context/context.ts";
import { VERBS } from "../features/all-verbs.ts";
import { runVerb } from "../verbs/verb.ts";
import { checked, optionsCheck, SIGNAL } from "./check.ts";
import { type Method, methodsOf } from "./methods.ts";

/** Who is calling, and from where. */
export interface BoardOptions {
  as?: string;
  project?: string;
  cwd?: string;
  onWarning?(message: string): void;
}

export function openBoard(options: BoardOptions = {}): Record<string, (...given: unknown[]) => Promise<unknown>> {
  const connection = connectWith(options);
  const methods = methodsOf(VERBS).map((method) => [
    method.name,
    (...given: unknown[]) => within(options, (context) => callMethod(method, given, context), connection),
  ]);
  return Object.fromEntries(methods);
}

async function callMethod({ verb, words, options }: Method, parameters: unknown[], context: Context): Promise<unknown> {
  const placed = Object.entries(checksOf(words)).map(([name, check], place) => [
    name,
    checked(name, check, parameters[place]),
  ]);
  const last = options.length > 0 || verb.waits ? parameters[words.length] : undefined;
  const { signal, ...named } = checked("options", optionsCheck(options, verb.waits ? SIGNAL : {}), last ?? {});
  const call = {
    face: "library",
    wantsData: true,
    signal: signal instanceof AbortSignal ? signal : new AbortController().signal,
  } as const;
  const args = valuesOf(verb.args ?? {}, [...words, ...options], { ...named, ...Object.fromEntries(placed) }, call);
  return asJavaScript(await (await runVerb(verb, context, args, call)).json());
}

/** A copy of its own for the caller. JavaScript has BigInt for a long whole number, but nothing for a long decimal. */
export function asJavaScript<Json>(json: Json): Json {
  return parseExactly(exactJson(json), "rounded") as Json;
}

function connectWith({ onWarning }: BoardOptions): Connection {
  return connect(process.env, (message) => onWarning?.(message));
}

export function within<Result>(
  options: BoardOptions,
  operation: (context: Context) => Promise<Result>,
  connection = connectWith(options),
): Promise<Result> {
  const { as, project, cwd = process.cwd() } = options;
  return withContext(connection, { via: "cli", as, project, cwd }, async (context) => {
    const result = await operation(context);
    await context.receipts.record("data");
    return result;
  });
}
