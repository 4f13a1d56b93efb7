// The functions that run an agent. A failure or a refusal is a result, never a rejection.
import * as z from "zod";
import { toBridgeError } from "../base/errors.ts";
import type { Run } from "../board/model/run.ts";
import type { Context } from "../context/context.ts";
import * as asking from "../features/runs/ask.ts";
import type { AskRequest } from "../features/runs/ask-request.ts";
import { followRun, type RunProgress } from "../features/runs/follow-run.ts";
import { asRefusal, refusalJson, resultJson } from "../features/runs/run-json.ts";
import type { RunResultJson } from "../results/runs.ts";
import { asJavaScript, type BoardOptions, within } from "./board.ts";
import { CALLER, checked, optionsCheck, SIGNAL } from "./check.ts";
import { RUN_OPTIONS } from "./methods.ts";

type RunOptions = BoardOptions & Omit<AskRequest, "agent" | "prompt"> & { signal?: AbortSignal };

const OPTIONS = optionsCheck(RUN_OPTIONS, { ...CALLER, ...SIGNAL });

export async function ask(agent: string, prompt: string, options: RunOptions = {}): Promise<RunResultJson> {
  try {
    const request = { agent: checked("agent", z.string(), agent), ...requestOf(prompt, options) };
    return await within(options, async (context) => {
      const { ended } = await asking.ask(context, request, signalOf(options));
      return resultOf(await ended, context);
    });
  } catch (error) {
    return refusal(error, agent);
  }
}

export async function* run(
  agent: string,
  prompt: string,
  options: RunOptions = {},
): AsyncGenerator<RunProgress | ({ type: "result" } & RunResultJson)> {
  const left = new AbortController();
  let ended: Promise<unknown> | undefined;
  try {
    const request = { agent: checked("agent", z.string(), agent), ...requestOf(prompt, options) };
    const signal = AbortSignal.any([signalOf(options), left.signal]);
    const { context, asked } = await within(options, async (context) => ({
      context,
      asked: await asking.ask(context, request, signal),
    }));
    ended = asked.ended;
    yield* followRun(context, asked.run.id, ended);
    const result = await resultOf(await asked.ended, context);
    await context.receipts.record("data");
    yield { type: "result", ...result };
  } catch (error) {
    yield { type: "result", ...refusal(error, agent) };
  } finally {
    left.abort("its caller stopped reading");
    // Its failure has been given as the result, or its caller has left.
    await ended?.catch(() => {});
  }
}

export async function fanout(agents: string[], prompt: string, options: RunOptions = {}): Promise<RunResultJson[]> {
  return (await askSeveral(agents, prompt, options, false)).results;
}

export async function race(agents: string[], prompt: string, options: RunOptions = {}) {
  const { results, winner } = await askSeveral(agents, prompt, options, true);
  return results.find(({ runId }) => runId === winner) ?? results[0];
}

async function askSeveral(agents: string[], prompt: string, options: RunOptions, isRace: boolean) {
  try {
    const request = { agents: checked("agents", z.array(z.string()), agents), ...requestOf(prompt, options) };
    return await within(options, async (context) => {
      const runs = await asking.allEnded(await asking.askSeveral(context, request, signalOf(options), isRace));
      return {
        results: await Promise.all(runs.map((one) => resultOf(one, context))),
        winner: asking.winnerOf(runs)?.id,
      };
    });
  } catch (error) {
    const named = Array.isArray(agents) && agents.length > 0 ? agents : [undefined];
    return { results: named.map((agent) => refusal(error, agent)), winner: undefined };
  }
}

async function resultOf(run: Run, context: Context): Promise<RunResultJson> {
  const result = await resultJson(run, context);
  return { ...result, data: asJavaScript(result.data) };
}

/** `cwd` is where the caller is, and so where the run works. */
function requestOf(prompt: string, options: RunOptions) {
  checked("prompt", z.string(), prompt);
  checked("options", OPTIONS, options);
  return { ...options, cwd: undefined, prompt };
}

/** A caller's own reason may be anything, and goes on the board. */
function signalOf({ signal }: RunOptions): AbortSignal {
  const stop = new AbortController();
  const abort = () => stop.abort("its caller aborted it");
  if (signal?.aborted) abort();
  // On a signal of its own, since Node warns of many listeners on one that the caller shares among its runs.
  else if (signal) AbortSignal.any([signal]).addEventListener("abort", abort, { once: true });
  return stop.signal;
}

function refusal(error: unknown, agent: unknown): RunResultJson {
  return refusalJson(asRefusal(toBridgeError(error)), typeof agent === "string" ? agent : undefined);
}
