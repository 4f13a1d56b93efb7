import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import * as z from "zod";
import { toBridgeError } from "../../base/errors.ts";
import { DAY, HOUR, isoTime, MINUTE } from "../../base/time.ts";
import { RUN_ENDINGS } from "../../board/model/run.ts";
import { commonRunOptions } from "../../board/model/run-options.ts";
import { LEVELS } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { requireRun } from "../../features/items/find-run.ts";
import { artifactsOf, requireArtifact } from "../../features/runs/artifacts.ts";
import { dispatchRun } from "../../features/runs/ask.ts";
import type { AskRequest } from "../../features/runs/ask-request.ts";
import { awaitRun, cancelRun } from "../../features/runs/await-run.ts";
import { filesTouched } from "../../features/runs/follow-run.ts";
import { runsReply, statsJson } from "../../features/runs/list-replies.ts";
import { asRefusal, runDetailsJson } from "../../features/runs/run-json.ts";
import { listRuns, showRun } from "../../features/runs/runs.ts";
import { statsOverTime } from "../../features/runs/stats.ts";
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
    run: async ({ context, query }) => runsReply(await listRuns(context, query, query.limit)).json(),
  }),
  route({
    at: "POST /api/runs",
    summary: "Start a run, with the options of `ask`. It returns at once, and outlives the server",
    body: { agent: z.string(), ...OPTIONS, cwd: text, session: text, fallback: list, fallbackOn: list },
    reply: Run,
    status: 202,
    run: ({ context, body }) => start(context, body),
  }),
  route({
    at: "GET /api/runs/{id}",
    summary: "A run, with its answer and the runs that it started",
    query: { wait: whole(3600).describe("For so many seconds at most, wait for its end") },
    reply: Run,
    async run({ context, id, query: { wait }, c }) {
      const { signal } = c.req.raw;
      if (wait) await awaitRun(context, id, { timeoutSeconds: wait, signal });
      // Whoever has stopped listening must not acknowledge anything.
      signal.throwIfAborted();
      return detailsOf(id, context);
    },
  }),
  route({
    at: "POST /api/runs/{id}/continue",
    summary: "Start a run that goes on in this one's session",
    body: OPTIONS,
    reply: Run,
    status: 202,
    run: async ({ context, id, body }) => start(context, { ...body, session: (await requireRun(context, id)).id }),
  }),
  route({
    at: "POST /api/runs/{id}/cancel",
    summary: "Stop a run. It returns once that has ended",
    reply: Run,
    run: async ({ context, id }) => detailsOf((await cancelRun(context, id)).id, context),
  }),
  route({
    at: "GET /api/runs/{id}/files",
    summary: "The files that a run is known to have changed",
    reply: z.object({ files: z.array(z.string()) }),
    run: async ({ context, id }) => ({ files: await filesTouched(context, await requireRun(context, id)) }),
  }),
  route({
    at: "GET /api/runs/{id}/artifacts",
    summary: "The files that a run has left, such as its log",
    reply: Artifacts,
    async run({ context, id }) {
      const artifacts = artifactsOf(context, (await requireRun(context, id)).id);
      return { artifacts: artifacts.map(({ name, path, bytes }) => ({ name, path, bytes })), total: artifacts.length };
    },
  }),
  route({
    at: "GET /api/runs/{id}/artifacts/{name}",
    summary: "One of those files",
    query: { offset: whole(1e15, -1e15).describe("In bytes; a negative one counts from the end") },
    reply: "text/plain",
    async run({ context, id, name, query, c }) {
      const { fd, start } = await requireArtifact(context, id, name, query.offset);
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
    async run({ context, query }) {
      const found = await statsOverTime(context, query, query.period === "day" ? DAY : HOUR, query.offset * MINUTE);
      return {
        ...statsJson(found),
        periods: found.periods.map((one) => ({ start: isoTime(one.start), ...statsJson(one) })),
      };
    },
  }),
];

async function start(context: Context, request: AskRequest): Promise<object> {
  const run = await dispatchRun(context, request).catch((error) => Promise.reject(asRefusal(toBridgeError(error))));
  // Not through `showRun`, which would be the receipt for an answer that has come meanwhile.
  return runDetailsJson({ run, children: [], totalUsage: {}, artifacts: [], isKept: false }, context);
}

async function detailsOf(id: string, context: Context): Promise<object> {
  return runDetailsJson(await showRun(context, id), context);
}
