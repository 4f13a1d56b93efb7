import { toBridgeError } from "../base/errors.ts";
import { exactJson, parseExactly } from "../base/exact-json.ts";
import type { Run } from "../board/model/run.ts";
import type { Task } from "../board/model/task.ts";
import { type Connection, type Context, connect, withContext } from "../context/context.ts";
import { logFaults } from "../faults/listen.ts";
import { inboxTasks, show } from "../features/items/read.ts";
import { taskJson } from "../features/items/task-json.ts";
import * as asking from "../features/runs/ask.ts";
import { followRun } from "../features/runs/follow-run.ts";
import { asRefusal, refusalJson, resultJson } from "../features/runs/run-json.ts";
import { showRun } from "../features/runs/runs.ts";
import { change } from "../features/tasks/change.ts";
import { send } from "../features/tasks/send.ts";
import { wait } from "../features/tasks/wait.ts";
import type * as Api from "./api.d.ts";
import { check } from "./check.ts";

logFaults("library");

export const openBoard: typeof Api.openBoard = (options = {}) => {
  const connection = connectWith(options);
  const task = (operation: (context: Context) => Promise<Task>) =>
    within(options, async (context) => (await taskJson(await operation(context), context)) as Api.Task, connection);
  return {
    send: (request) =>
      task(async (context) => {
        check({ task: request });
        return (await send(context, { ...request, wake: request.wake ?? true })).task;
      }),
    show: (id) => task((context) => show(context, id)),
    inbox: () =>
      within(
        options,
        async (context) => {
          const tasks = [];
          for (const task of await inboxTasks(context)) tasks.push((await taskJson(task, context)) as Api.Task);
          return tasks;
        },
        connection,
      ),
    update: (id, action, details = {}) =>
      task((context) => {
        check({ id, action, details });
        return change(context, { ...details, id, action, wake: true });
      }),
    wait: (id, { timeoutSeconds, signal } = {}) => task((context) => wait(context, { id, timeoutSeconds, signal })),
    showRun: (id) =>
      within(options, async (context) => resultOf((await showRun(context, id)).run, context), connection),
  };
};

export const ask = (async (agent, prompt, options = {}) => {
  try {
    check({ agent, prompt, options });
    return await within(options, async (context) => {
      const { ended } = await asking.ask(context, requestOf(prompt, options, { agent }), signalOf(options));
      return resultOf(await ended, context);
    });
  } catch (error) {
    return refusal(error, agent);
  }
}) as typeof Api.ask;

export const run = async function* (
  agent: string,
  prompt: string,
  options: Api.RunOptions = {},
): AsyncGenerator<Api.RunEvent> {
  const left = new AbortController();
  let ended: Promise<unknown> | undefined;
  try {
    check({ agent, prompt, options });
    const signal = AbortSignal.any([signalOf(options), left.signal]);
    const { context, asked } = await within(options, async (context) => ({
      context,
      asked: await asking.ask(context, requestOf(prompt, options, { agent }), signal),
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
} as typeof Api.run;

export const fanout = (async (agents, prompt, options = {}) =>
  (await askSeveral(agents, prompt, options, false)).results) as typeof Api.fanout;

export const race = (async (agents, prompt, options = {}) => {
  const { results, winner } = await askSeveral(agents, prompt, options, true);
  return results.find(({ runId }) => runId === winner) ?? results[0];
}) as typeof Api.race;

async function askSeveral(agents: string[], prompt: string, options: Api.RunOptions, isRace: boolean) {
  try {
    check({ agents, prompt, options });
    return await within(options, async (context) => {
      const all = await asking.askSeveral(context, requestOf(prompt, options, { agents }), signalOf(options), isRace);
      const runs = await asking.allEnded(all);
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

/** JavaScript has BigInt for a long whole number, but nothing for a long decimal. */
async function resultOf(run: Run, context: Context): Promise<Api.RunResult> {
  const result = await resultJson(run, context);
  return { ...result, data: parseExactly(exactJson(result.data), "rounded") };
}

function connectWith({ onWarning }: Api.BoardOptions): Connection {
  return connect(process.env, (message) => onWarning?.(message));
}

function within<Result>(
  options: Api.BoardOptions,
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

/** `cwd` is where the caller is, and so where the run works. */
function requestOf<Who>(prompt: string, options: Api.RunOptions, who: Who) {
  return { ...options, cwd: undefined, prompt, ...who };
}

/** A caller's own reason may be anything, and goes on the board. */
function signalOf({ signal }: Api.RunOptions): AbortSignal {
  const stop = new AbortController();
  const abort = () => stop.abort("its caller aborted it");
  if (signal?.aborted) abort();
  // On a signal of its own, since Node warns of many listeners on one that the caller shares among its runs.
  else if (signal) AbortSignal.any([signal]).addEventListener("abort", abort, { once: true });
  return stop.signal;
}

function refusal(error: unknown, agent: unknown): Api.RunResult {
  return refusalJson(asRefusal(toBridgeError(error)), typeof agent === "string" ? agent : undefined);
}
