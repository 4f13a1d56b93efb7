import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import * as z from "zod";
import { toBridgeError } from "../../board/errors.ts";
import { RUN_ENDINGS } from "../../board/run.ts";
import { commonRunOptions } from "../../board/run-options.ts";
import { LEVELS } from "../../board/task.ts";
import { DAY, HOUR, isoTime, MINUTE } from "../../board/time.ts";
import { artifactsOf, requireArtifact } from "../../operations/artifacts.ts";
import { dispatchRun } from "../../operations/ask.ts";
import type { AskRequest } from "../../operations/ask-request.ts";
import { awaitRun, cancelRun } from "../../operations/await-run.ts";
import type { Bridge } from "../../operations/bridge.ts";
import { requireRun } from "../../operations/find-run.ts";
import { filesTouched } from "../../operations/follow-run.ts";
import { listRuns, showRun } from "../../operations/runs.ts";
import { statsOverTime } from "../../operations/stats.ts";
import { asRefusal, runDetailsJson } from "../../present/run-json.ts";
import { runsReply, statsJson } from "../../present/run-lists.ts";
import { all, amount, flag, limit, list, since, text, whole } from "../input.ts";
import { route } from "../route.ts";
import { Artifacts, Run, Runs, Stats } from "../shapes.ts";

const OPTIONS = {
  prompt: z.string(),
  permissions: z.enum(LEVELS).optional(),
  ...commonRunOptions({ text, flag, list, amount }),
  schema: z.record(z.string(), z.unknown()).optional(),
};

export const RUN_ROUTES = [
  route({
    at: "GET /api/runs",
    summary: "The runs, newest first",
    query: { all, agent: text, status: z.enum(["queued", "running", ...RUN_ENDINGS]).optional(), since, limit },
    reply: Runs,
    run: async ({ bridge, query }) => runsReply(await listRuns(bridge, query, query.limit)).json(),
  }),
  route({
    at: "POST /api/runs",
    summary: "Start a run, with the options of `ask`. It returns at once, and outlives the server",
    body: { agent: z.string(), ...OPTIONS, cwd: text, session: text, fallback: list, fallbackOn: list },
    reply: Run,
    status: 202,
    run: ({ bridge, body }) => start(bridge, body),
  }),
  route({
    at: "GET /api/runs/{id}",
    summary: "A run, with its answer and the runs that it started",
    query: { wait: whole(3600).describe("For so many seconds at most, wait for its end") },
    reply: Run,
    async run({ bridge, id, query: { wait }, c }) {
      const { signal } = c.req.raw;
      if (wait) await awaitRun(bridge, id, { timeoutSeconds: wait, signal });
      // Whoever has stopped listening must not acknowledge anything.
      signal.throwIfAborted();
      return detailsOf(id, bridge);
    },
  }),
  route({
    at: "POST /api/runs/{id}/continue",
    summary: "Start a run that goes on in this one's session",
    body: OPTIONS,
    reply: Run,
    status: 202,
    run: async ({ bridge, id, body }) => start(bridge, { ...body, session: (await requireRun(bridge, id)).id }),
  }),
  route({
    at: "POST /api/runs/{id}/cancel",
    summary: "Stop a run. It returns once that has ended",
    reply: Run,
    run: async ({ bridge, id }) => detailsOf((await cancelRun(bridge, id)).id, bridge),
  }),
  route({
    at: "GET /api/runs/{id}/files",
    summary: "The files that a run is known to have changed",
    reply: z.object({ files: z.array(z.string()) }),
    run: async ({ bridge, id }) => ({ files: await filesTouched(bridge, await requireRun(bridge, id)) }),
  }),
  route({
    at: "GET /api/runs/{id}/artifacts",
    summary: "The files that a run has left, such as its log",
    reply: Artifacts,
    async run({ bridge, id }) {
      const artifacts = artifactsOf(bridge, (await requireRun(bridge, id)).id);
      return { artifacts: artifacts.map(({ name, path, bytes }) => ({ name, path, bytes })), total: artifacts.length };
    },
  }),
  route({
    at: "GET /api/runs/{id}/artifacts/{name}",
    summary: "One of those files",
    query: { offset: whole(1e15, -1e15).describe("In bytes; a negative one counts from the end") },
    reply: "text/plain",
    async run({ bridge, id, name, query, c }) {
      const { fd, start } = await requireArtifact(bridge, id, name, query.offset);
      const response = c.env.outgoing.writeHead(200, { "Content-Type": "text/plain; charset=utf-8" });
      // It fails only when the reader has left.
      // It fails if the client hangs up, which is the client's affair.
      await pipeline(createReadStream("", { fd, start }), response).catch(() => {});
      return RESPONSE_ALREADY_SENT;
    },
  }),
  route({
    at: "GET /api/stats",
    summary: "Figures of the runs that have ended, by agent and by time",
    query: {
      ...{ all, agent: text, since, period: z.enum(["hour", "day"]).default("day") },
      offset: whole(840, -840).default(0).describe("How many minutes the reader's clock is ahead of UTC"),
    },
    reply: Stats,
    async run({ bridge, query }) {
      const found = await statsOverTime(bridge, query, query.period === "day" ? DAY : HOUR, query.offset * MINUTE);
      return {
        ...statsJson(found),
        periods: found.periods.map((one) => ({ start: isoTime(one.start), ...statsJson(one) })),
      };
    },
  }),
];

async function start(bridge: Bridge, request: AskRequest): Promise<object> {
  const run = await dispatchRun(bridge, request).catch((error) => Promise.reject(asRefusal(toBridgeError(error))));
  // Not through `showRun`, which would be the receipt for an answer that has come meanwhile.
  return runDetailsJson({ run, children: [], totalUsage: {}, artifacts: [], isKept: false }, bridge);
}

async function detailsOf(id: string, bridge: Bridge): Promise<object> {
  return runDetailsJson(await showRun(bridge, id), bridge);
}
