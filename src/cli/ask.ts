import { type BridgeError, type ErrorCode, exitCodeOf, toBridgeError } from "../board/errors.ts";
import { badInput } from "../board/input.ts";
import type { Run } from "../board/run.ts";
import { printable } from "../board/text.ts";
import type { RunResult } from "../library/api.d.ts";
import { type Asked, allEnded, ask, askSeveral, dispatchRun, winnerOf } from "../operations/ask.ts";
import type { AskRequest } from "../operations/ask-request.ts";
import type { Bridge } from "../operations/bridge.ts";
import { isTerminal, print } from "../present/print.ts";
import { jsonText, type Reply } from "../present/reply.ts";
import { dispatchedReply, failureText, headline, outcomeReply, remarks } from "../present/run.ts";
import { asRefusal, refusalJson, resultJson } from "../present/run-json.ts";
import type { Call, GlobalOptions } from "./command.ts";
import { splitList } from "./split-list.ts";
import { readText, type TextOptions } from "./text-option.ts";

export type AskOptions = Omit<AskRequest, "agent" | "prompt" | "schema" | "timeoutSeconds" | "maxTimeSeconds"> &
  TextOptions & { schema?: string; timeout?: number; maxTime?: number };

type Verb = "ask" | "run" | "dispatch" | "fanout" | "race";

const live = () => import("./live.ts");

export async function runAsk(verb: Verb, { args: [agent, words], options, answer }: Call<AskOptions>): Promise<void> {
  try {
    const request = await requestOf(words, options);
    await answer(async (bridge) => {
      if (verb === "dispatch") return dispatchedReply(await dispatchRun(bridge, { ...request, agent }), bridge);
      const signal = interruption();
      if (verb === "fanout" || verb === "race") {
        const all = await askSeveral(bridge, { ...request, agents: splitList(agent ?? "") }, signal, verb === "race");
        return reportGroup(verb, await watch(all, bridge), bridge, options);
      }
      await report(await ask(bridge, { ...request, agent }, signal), bridge, { ...options, follow: verb === "run" });
      return undefined;
    });
  } catch (thrown) {
    await refuse(asRefusal(toBridgeError(thrown)), verb, agent, options);
  }
}

async function requestOf(words: string | undefined, options: AskOptions): Promise<Omit<AskRequest, "agent">> {
  const { schema, timeout, maxTime, ...rest } = options;
  if (words !== undefined && options.promptFile !== undefined) {
    throw badInput("Both a prompt and --prompt-file were given.", "Leave one of them out, or --attach the file.");
  }
  const texts = { ...options, ...(words === "-" ? { promptFile: words } : { prompt: words }) };
  const [prompt = "", systemPrompt] = [await readText(texts, "prompt"), await readText(texts, "systemPrompt")];
  return { ...rest, prompt, systemPrompt, schemaFile: schema, timeoutSeconds: timeout, maxTimeSeconds: maxTime };
}

/** Whoever interrupts the command wants no run left behind. A second signal ends the command at once. */
function interruption(): AbortSignal {
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => stop.abort(`its caller got ${name}`));
  return stop.signal;
}

async function watch(all: Asked[], bridge: Bridge): Promise<Run[]> {
  if (isTerminal(2) && !bridge.caller.host) await (await live()).showProgress(all, bridge);
  return allEnded(all);
}

/** Waits for a run, prints its answer on stdout and all else on stderr, and sets the exit code. */
export async function report(
  asked: Asked,
  bridge: Bridge,
  options: GlobalOptions & { follow?: boolean },
): Promise<void> {
  const { follow, json } = options;
  const hasSpoken = follow && (await (await live()).showEvents(asked, bridge, json));
  const [run = asked.run] = follow ? [await asked.ended] : await watch([asked], bridge);
  const result = await resultJson(run, bridge);
  setExitCode(result);
  if (json) await print(1, jsonText(follow ? { type: "result", ...result } : result));
  // A woken run has no answer: it reports on the board.
  else if (run.job || !result.ok) await printResult(result, hasSpoken);
  else await print(1, printable(headline(run)));
}

async function printResult(result: RunResult, hasSpoken = false): Promise<void> {
  const { ok, runId, agent, text, data, error } = result;
  const answer = data === null ? printable(text.replaceAll("\r\n", "\n")) : jsonText(data);
  if (ok && !hasSpoken && answer !== "") await print(1, answer);
  const failure = error ? [`${runId} of ${agent}, ${failureText(error)}\n${error.next}`] : [];
  for (const line of [...remarks(result), ...failure]) await print(2, printable(line));
}

async function reportGroup(
  verb: Verb,
  runs: Run[],
  bridge: Bridge,
  { json }: GlobalOptions,
): Promise<Reply | undefined> {
  const results = await Promise.all(runs.map((run) => resultJson(run, bridge)));
  const winner = verb === "race" ? results.find(({ runId }) => runId === winnerOf(runs)?.id) : undefined;
  const decisive = winner ?? results.find(({ ok }) => !ok);
  if (decisive) setExitCode(decisive);
  if (winner && !json) {
    await print(2, `${winner.agent} has won, as ${winner.runId}.`);
    return void (await printResult(winner));
  }
  const replies = await Promise.all(runs.map((run) => outcomeReply(run, bridge, { full: true })));
  return {
    parts: replies.flatMap(({ parts }, index) => (index > 0 ? ["", ...parts] : parts)),
    json: () => ({ ...(verb === "race" ? decisive : { ok: !decisive }), results }),
  };
}

function setExitCode({ error }: RunResult): void {
  if (error) process.exitCode = exitCodeOf({ code: error.code as ErrorCode });
}

async function refuse(
  error: BridgeError,
  verb: Verb,
  agent: string | undefined,
  { json }: GlobalOptions,
): Promise<void> {
  if (!json) throw error;
  process.exitCode = exitCodeOf(error);
  const isGroup = verb === "fanout" || verb === "race";
  const result = refusalJson(error, isGroup ? undefined : agent);
  await print(1, jsonText({ ...(verb === "run" && { type: "result" }), ...result, ...(isGroup && { results: [] }) }));
}
