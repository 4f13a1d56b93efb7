import { fstatSync } from "node:fs";
import { type BridgeError, type ErrorCode, exitCodeOf, toBridgeError } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import { printable } from "../base/text.ts";
import type { Run } from "../board/model/run.ts";
import type { Context } from "../context/context.ts";
import { type Asked, allEnded, ask, askSeveral, dispatchRun, winnerOf } from "../features/runs/ask.ts";
import type { AskRequest } from "../features/runs/ask-request.ts";
import { asRefusal, refusalJson, resultJson } from "../features/runs/run-json.ts";
import { dispatchedReply, failureText, headline, outcomeReply, remarks } from "../features/runs/run-replies.ts";
import type { RunResult } from "../library/api.d.ts";
import { jsonText, type Reply } from "../replies/reply.ts";
import { isTerminal, print } from "../system/print.ts";
import type { Call, GlobalOptions } from "./command.ts";
import { Interruption } from "./interruption.ts";
import { splitList } from "./split-list.ts";
import { readText, type TextOptions } from "./text-option.ts";

export type AskOptions = Omit<AskRequest, "agent" | "prompt" | "schema" | "timeoutSeconds" | "maxTimeSeconds"> &
  TextOptions & { schema?: string; timeout?: number; maxTime?: number; maxQuotaWait?: number };

type Verb = "ask" | "run" | "dispatch" | "fanout" | "race";

const live = () => import("./live.ts");

export async function runAsk(verb: Verb, { args: [agent, words], options, answer }: Call<AskOptions>): Promise<void> {
  const interruption = new Interruption();
  try {
    const request = await requestOf(words, options);
    await answer(async (context) => {
      if (isPipeUnread(words, options))
        context.warn("What is piped in is not read. To give it to the agent, add --attach -.");
      if (verb === "dispatch") return dispatchedReply(await dispatchRun(context, { ...request, agent }), context);
      const signal = interruption.listen();
      if (verb === "fanout" || verb === "race") {
        const all = await askSeveral(context, { ...request, agents: splitList(agent ?? "") }, signal, verb === "race");
        return reportGroup(verb, await watch(all, context), context, options);
      }
      const onUnread = () => interruption.stop("nobody reads its output any more");
      await report(await ask(context, { ...request, agent }, signal), context, {
        ...options,
        follow: verb === "run",
        onUnread,
      });
      return undefined;
    });
  } catch (thrown) {
    await refuse(toBridgeError(thrown), verb, agent, options);
  } finally {
    interruption.passOn();
  }
}

async function requestOf(words: string | undefined, options: AskOptions): Promise<Omit<AskRequest, "agent">> {
  const { schema, timeout, maxTime, maxQuotaWait, attach = [], ...rest } = options;
  if (words !== undefined && options.promptFile !== undefined) {
    throw badInput("Both a prompt and --prompt-file were given.", "Leave one of them out, or --attach the file.");
  }
  const texts = {
    ...options,
    attachmentFile: attach.find((path) => path === "-"),
    ...(words === "-" ? { promptFile: words } : { prompt: words }),
  };
  return {
    ...{
      ...rest,
      schemaFile: schema,
      timeoutSeconds: timeout,
      maxTimeSeconds: maxTime,
      maxQuotaWaitSeconds: maxQuotaWait,
    },
    prompt: (await readText(texts, "prompt")) ?? "",
    systemPrompt: await readText(texts, "systemPrompt"),
    attach: attach.filter((path) => path !== "-"),
    piped: await readText(texts, "attachment"),
  };
}

/** Reading it unasked could hang on a pipe that stays open, or swallow the input of a loop. */
function isPipeUnread(words: string | undefined, { promptFile, systemPromptFile, attach = [] }: AskOptions): boolean {
  const isRead = [words, promptFile, systemPromptFile, ...attach].some((path) => path === "-" || path === "/dev/stdin");
  return !isRead && fstatSync(0).isFIFO();
}

async function watch(all: Asked[], context: Context): Promise<Run[]> {
  if (isTerminal(2) && !context.caller.host) await (await live()).showProgress(all, context);
  return allEnded(all);
}

/** Waits for a run, prints its answer on stdout and all else on stderr, and sets the exit code. */
export async function report(
  asked: Asked,
  context: Context,
  options: GlobalOptions & { follow?: boolean; onUnread?: () => void },
): Promise<void> {
  const { follow, json } = options;
  const hasSpoken = follow && (await (await live()).showEvents(asked, context, options));
  const [run = asked.run] = follow ? [await asked.ended] : await watch([asked], context);
  const result = await resultJson(run, context);
  setExitCode(result);
  if (json) await print(1, jsonText(follow ? { type: "result", ...result } : result));
  // A woken run has no answer: it reports on the board.
  else if (run.job || !result.ok) await printResult(result, run, hasSpoken);
  else await print(1, printable(headline(run)));
}

async function printResult(result: RunResult, run: Run, hasSpoken = false): Promise<void> {
  const { ok, runId, agent, text, data, error } = result;
  const answer = data === null ? printable(text.replaceAll("\r\n", "\n")) : jsonText(data);
  if (ok && !hasSpoken && answer !== "") await print(1, answer);
  const failure = error ? [`${runId} of ${agent}, ${failureText(error)}\n${error.next}`] : [];
  for (const line of [...remarks(result, run), ...failure]) await print(2, printable(line));
}

async function reportGroup(
  verb: Verb,
  runs: Run[],
  context: Context,
  { json }: GlobalOptions,
): Promise<Reply | undefined> {
  const results = await Promise.all(runs.map((run) => resultJson(run, context)));
  const first = verb === "race" ? winnerOf(runs) : undefined;
  const winner = results.find(({ runId }) => runId === first?.id);
  const decisive = winner ?? results.find(({ ok }) => !ok);
  if (decisive) setExitCode(decisive);
  if (first && winner && !json) {
    await print(2, `${winner.agent} has won, as ${winner.runId}.`);
    return void (await printResult(winner, first));
  }
  const replies = await Promise.all(runs.map((run) => outcomeReply(run, context, { full: true })));
  return {
    parts: replies.flatMap(({ parts }, index) => (index > 0 ? ["", ...parts] : parts)),
    json: () => ({ ...(verb === "race" ? decisive : { ok: !decisive }), results }),
  };
}

function setExitCode({ error }: RunResult): void {
  if (error) process.exitCode = exitCodeOf({ code: error.code as ErrorCode });
}

export async function refuse(
  cause: BridgeError,
  verb: Verb,
  agent: string | undefined,
  { json }: GlobalOptions,
): Promise<void> {
  const error = asRefusal(cause);
  if (!json) throw error;
  process.exitCode = exitCodeOf(error);
  const isGroup = verb === "fanout" || verb === "race";
  const result = refusalJson(error, isGroup ? undefined : agent);
  await print(1, jsonText({ ...(verb === "run" && { type: "result" }), ...result, ...(isGroup && { results: [] }) }));
}
