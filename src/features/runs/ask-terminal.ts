import { fstatSync } from "node:fs";
import { type BridgeError, type ErrorCode, exitCodeOf, toBridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { printable } from "../../base/text.ts";
import type { Run } from "../../board/model/run.ts";
import type { Context } from "../../context/context.ts";
import { jsonText, type Reply } from "../../replies/reply.ts";
import type { RunResultJson } from "../../results/runs.ts";
import { Interruption } from "../../system/interruption.ts";
import { isTerminal, print } from "../../system/print.ts";
import { splitList } from "../../system/split-list.ts";
import type { GlobalOptions, Terminal } from "../../verbs/verb.ts";
import { type Asked, allEnded, ask, askSeveral, dispatchRun, winnerOf } from "./ask.ts";
import type { AskRequest } from "./ask-request.ts";
import { asRefusal, refusalJson, resultJson } from "./run-json.ts";
import { dispatchedReply, failureText, headline, outcomeReply, remarks } from "./run-replies.ts";

export type AskOptions = Omit<AskRequest, "prompt"> & { prompt?: string; promptFile?: string };

export type Asking = "ask" | "run" | "dispatch" | "fanout" | "race";

const live = () => import("./live.ts");

export async function runAsk(verb: Asking, given: AskOptions, terminal: Terminal): Promise<void> {
  const { options, answer } = terminal;
  const { agent } = given;
  const interruption = new Interruption();
  try {
    const request = await requestOf(given, terminal);
    await answer(async (context) => {
      // Reading it unasked could hang on a pipe that stays open, or swallow the input of a loop.
      if (!terminal.readsStdin && fstatSync(0).isFIFO())
        context.warn("What is piped in is not read. To give it to the agent, add --attach -.");
      if (verb === "dispatch")
        return dispatchedReply(await dispatchRun(context, { ...request, agent, isUnwatched: true }), context);
      const signal = interruption.listen();
      request.onRequest = await promptOf(context, terminal);
      if (verb === "fanout" || verb === "race") {
        const all = await askSeveral(context, { ...request, agents: splitList(agent ?? "") }, signal, verb === "race");
        return reportGroup(verb, await watch(all, context), context, options);
      }
      const onUnread = () => interruption.stop("nobody reads its output any more");
      const asked = await ask(context, { ...request, agent }, signal);
      await report(asked, context, { ...options, follow: verb === "run", onUnread });
      await reportLanding(await asked.ended, context, signal);
      return undefined;
    });
  } catch (thrown) {
    await refuse(toBridgeError(thrown), verb, agent, options);
  } finally {
    interruption.passOn();
  }
}

async function requestOf(options: AskOptions, { readFile }: Terminal): Promise<AskRequest> {
  const { prompt = "", promptFile = prompt === "-" ? prompt : undefined, attach = [], ...rest } = options;
  if (options.prompt !== undefined && options.promptFile !== undefined) {
    throw badInput("Both a prompt and --prompt-file were given.", "Leave one of them out, or --attach the file.");
  }
  return {
    ...rest,
    prompt: promptFile === undefined ? prompt : await readFile(promptFile, "prompt"),
    attach: attach.filter((path) => path !== "-"),
    piped: attach.includes("-") ? await readFile("-", "attachment") : undefined,
  };
}

/** Undefined where nobody is at a terminal to answer. */
async function promptOf(context: Context, { readsStdin }: Terminal): Promise<AskRequest["onRequest"]> {
  if (readsStdin || !isTerminal(1)) return undefined;
  const { canPrompt, promptAndSettle } = await import("../requests/prompt.ts");
  return canPrompt(context) ? (request, settled) => promptAndSettle(request, settled, context) : undefined;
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
  else if (run.job || !result.ok) await printResult(result, hasSpoken);
  else await print(1, printable(headline(run)));
}

/** Whoever has asked for a check or a landing goes on to use the code, so the command ends only once it is there. */
async function reportLanding({ job, end }: Run, context: Context, signal: AbortSignal): Promise<void> {
  const task = context.store.state.tasks.get(job?.task ?? "");
  if (end?.status !== "completed" || !task?.land || !task.landing || task.land.mode === "none") return;
  const { outcomeOf, untilAtRest } = await import("../items/at-rest.ts");
  const rested = await untilAtRest(context, task.id, { signal, waitsForAuthor: true });
  if (rested.status !== "completed") process.exitCode = 1;
  await print(2, printable(await outcomeOf(rested, context)));
}

async function printResult(result: RunResultJson, hasSpoken = false): Promise<void> {
  const { ok, runId, agent, text, data, error } = result;
  const answer = data === null ? printable(text.replaceAll("\r\n", "\n")) : jsonText(data);
  if (ok && !hasSpoken && answer !== "") await print(1, answer);
  const failure = error ? [`${runId} of ${agent}, ${failureText(error)}\n${error.next}`] : [];
  for (const line of [...remarks(result), ...failure]) await print(2, printable(line));
}

async function reportGroup(
  verb: Asking,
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
    return void (await printResult(winner));
  }
  const replies = await Promise.all(runs.map((run) => outcomeReply(run, context, { full: true })));
  return {
    parts: replies.flatMap(({ parts }, index) => (index > 0 ? ["", ...parts] : parts)),
    json: () => ({ ...(verb === "race" ? decisive : { ok: !decisive }), results }),
  };
}

function setExitCode({ error }: RunResultJson): void {
  if (error) process.exitCode = exitCodeOf({ code: error.code as ErrorCode });
}

export async function refuse(
  cause: BridgeError,
  verb: Asking,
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
