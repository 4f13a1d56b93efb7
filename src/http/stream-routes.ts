import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { arg } from "../args/arg.ts";
import { fieldsOn } from "../args/fields.ts";
import { noteFault } from "../base/faults.ts";
import { badInput } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Context } from "../context/context.ts";
import { requireRun } from "../features/items/find-run.ts";
import { namedTask, wholePatchOf } from "../features/landing/read-change.ts";
import { ROUND_ARGS } from "../features/landing/verbs.ts";
import { requireArtifact } from "../features/runs/artifacts.ts";
import { followRun } from "../features/runs/follow-run.ts";
import { resultJson } from "../features/runs/run-json.ts";
import { type EventStream, frame } from "./common/event-stream.ts";
import type { Feed } from "./common/feed.ts";
import type { Exchange } from "./common/site.ts";
import type { Route } from "./route.ts";

const STREAM = "text/event-stream";

const offset = arg.number("in bytes; a negative one counts from the end", { least: -1e15, most: 1e15, isWhole: true });

/** The routes that answer with a stream, and so are no verbs. */
export const STREAM_ROUTES: Route[] = [
  {
    at: "GET /api/events",
    summary: "Follow the board: a `change` for each commit in any project. Resumes after Last-Event-ID",
    reply: STREAM,
    async run({ c, site }) {
      await site.feed.subscribe(c.env.outgoing, lastEventId(c));
      return RESPONSE_ALREADY_SENT;
    },
  },
  {
    at: "GET /api/runs/{id}/events",
    summary: "Follow a run from its start to its `result`. Resumes after Last-Event-ID",
    reply: STREAM,
    async run({ context, words: [id = ""], c, site: { feed } }) {
      const run = await requireRun(context, id);
      const after = lastEventId(c) ?? 0;
      const stream = feed.open(c.env.outgoing);
      await pour(run.id, after, stream, feed, context).catch((error) => {
        noteFault("streaming the events of a run", error);
        stream.drop();
      });
      return RESPONSE_ALREADY_SENT;
    },
  },
  {
    at: "GET /api/tasks/{id}/patch",
    summary: "A task's whole change, for `git apply`",
    query: fieldsOn("http", ROUND_ARGS),
    reply: "text/plain",
    async run({ context, words: [id], given, c }) {
      const request = { id, ...(given as { round?: number; since?: number }) };
      const patch = await wholePatchOf(await namedTask(request, context), request, context);
      return c.body(patch, 200, { "Content-Type": "text/plain; charset=utf-8" });
    },
  },
  {
    at: "GET /api/runs/{id}/artifacts/{name}",
    summary: "A file that a run has left",
    query: fieldsOn("http", { offset }),
    reply: "text/plain",
    async run({ context, words: [id = "", name = ""], given, c }) {
      const { fd, start } = await requireArtifact(context, id, name, Number(given.offset ?? 0));
      const response = c.env.outgoing.writeHead(200, { "Content-Type": "text/plain; charset=utf-8" });
      // It fails if the client hangs up, which is the client's affair.
      await pipeline(createReadStream("", { fd, start }), response).catch(() => {});
      return RESPONSE_ALREADY_SENT;
    },
  },
];

async function pour(id: string, after: number, stream: EventStream, feed: Feed, context: Context): Promise<void> {
  const ended = feed.until(() => !context.store.state.runs.has(id), stream);
  let number = 0;
  for await (const event of followRun(context, id, ended)) {
    if (!stream.isOpen) return;
    // Anybody may have written the file, and a line break in a name would forge an event.
    if (++number > after && /^\w+$/.test(event.type)) stream.send(frame(event.type, event, number));
    await stream.room();
  }
  stream.send(
    frame("result", { type: "result", ...(await resultJson(await requireRun(context, id), context)) }, number + 1),
  );
  stream.end();
}

function lastEventId(c: Exchange): number | undefined {
  const id = c.req.header("last-event-id");
  if (!id || /^\d{1,15}$/.test(id)) return id ? Number(id) : undefined;
  throw badInput(
    `Last-Event-ID is ${quoted(id, 40)}, which is no event's id.`,
    "Send the last id that you got, or none.",
  );
}
