import { toBridgeError } from "../board/errors.ts";
import { exactJson, parseExactly } from "../board/exact-json.ts";
import type { Run } from "../board/run.ts";
import type { Task } from "../board/task.ts";
import { logFaults } from "../faults/listen.ts";
import * as asking from "../operations/ask.ts";
import { type Bridge, type Connection, connect, visit } from "../operations/bridge.ts";
import { change } from "../operations/change.ts";
import { followRun } from "../operations/follow-run.ts";
import { inboxTasks, show } from "../operations/read.ts";
import { showRun } from "../operations/runs.ts";
import { send } from "../operations/send.ts";
import { wait } from "../operations/wait.ts";
import { asRefusal, refusalJson, resultJson } from "../present/run-json.ts";
import { taskJson } from "../present/task-json.ts";
import type * as Api from "./api.d.ts";
import { check } from "./check.ts";

logFaults("library");

export const openBoard: typeof Api.openBoard = (options = {}) => {
  const connection = connectWith(options);
  const task = (operation: (bridge: Bridge) => Promise<Task>) =>
    within(options, async (bridge) => (await taskJson(await operation(bridge), bridge)) as Api.Task, connection);
  return {
    send: (request) =>
      task(async (bridge) => {
        check({ task: request });
        return (await send(bridge, { ...request, wake: request.wake ?? true })).task;
      }),
    show: (id) => task((bridge) => show(bridge, id)),
    inbox: () =>
      within(
        options,
        async (bridge) => {
          const tasks = [];
          for (const task of await inboxTasks(bridge)) tasks.push((await taskJson(task, bridge)) as Api.Task);
          return tasks;
        },
        connection,
      ),
    update: (id, action, details = {}) =>
      task((bridge) => {
        check({ id, action, details });
        return change(bridge, { ...details, id, action, wake: true });
      }),
    wait: (id, { timeoutSeconds, signal } = {}) => task((bridge) => wait(bridge, { id, timeoutSeconds, signal })),
    showRun: (id) => within(options, async (bridge) => resultOf((await showRun(bridge, id)).run, bridge), connection),
  };
};

export const ask = (async (agent, prompt, options = {}) => {
  try {
    check({ agent, prompt, options });
    return await within(options, async (bridge) => {
      const { ended } = await asking.ask(bridge, requestOf(prompt, options, { agent }), signalOf(options));
      return resultOf(await ended, bridge);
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
    const { bridge, asked } = await within(options, async (bridge) => ({
      bridge,
      asked: await asking.ask(bridge, requestOf(prompt, options, { agent }), signal),
    }));
    ended = asked.ended;
    yield* followRun(bridge, asked.run.id, ended);
    const result = await resultOf(await asked.ended, bridge);
    await bridge.receipts.record("data");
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
    return await within(options, async (bridge) => {
      const all = await asking.askSeveral(bridge, requestOf(prompt, options, { agents }), signalOf(options), isRace);
      const runs = await asking.allEnded(all);
      return {
        results: await Promise.all(runs.map((one) => resultOf(one, bridge))),
        winner: asking.winnerOf(runs)?.id,
      };
    });
  } catch (error) {
    const named = Array.isArray(agents) && agents.length > 0 ? agents : [undefined];
    return { results: named.map((agent) => refusal(error, agent)), winner: undefined };
  }
}

/** JavaScript has BigInt for a long whole number, but nothing for a long decimal. */
async function resultOf(run: Run, bridge: Bridge): Promise<Api.RunResult> {
  const result = await resultJson(run, bridge);
  return { ...result, data: parseExactly(exactJson(result.data), "rounded") };
}

function connectWith({ onWarning }: Api.BoardOptions): Connection {
  return connect(process.env, (message) => onWarning?.(message));
}

function within<Result>(
  options: Api.BoardOptions,
  operation: (bridge: Bridge) => Promise<Result>,
  connection = connectWith(options),
): Promise<Result> {
  const { as, project, cwd = process.cwd() } = options;
  return visit(connection, { via: "cli", as, project, cwd }, async (bridge) => {
    const result = await operation(bridge);
    await bridge.receipts.record("data");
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
