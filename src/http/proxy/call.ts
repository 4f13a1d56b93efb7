// One call to a model: from its request, through a run, to its reply.

import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { exactJson } from "../../base/exact-json.ts";
import { parseExactly } from "../../base/parse-exactly.ts";
import { usageOf } from "../../board/model/run.ts";
import { type Context, withContext } from "../../context/context.ts";
import { askAsModel, proxyAgents, proxyWorkspace } from "../../features/endpoints/proxy.ts";
import { textOf } from "../../features/items/read.ts";
import type { Asked } from "../../features/runs/ask.ts";
import { followRun } from "../../features/runs/follow-run.ts";
import type { Provider } from "../../features/team/providers.ts";
import { jsonBody } from "../common/input.ts";
import type { ProxyState } from "../common/proxy-state.ts";
import type { Exchange, Site } from "../common/site.ts";
import type { Chat, Dialect, Reply } from "./chat.ts";
import { badRequest, Failure, failureOfRun } from "./failure.ts";
import { formOf } from "./form.ts";
import { checkAbilities, findModel } from "./models.ts";
import { hasMark, promptOf } from "./prompt.ts";
import { Speech } from "./speech.ts";
import { streamReply } from "./stream.ts";

export async function answerCall(c: Exchange, dialect: Dialect, site: Site, proxy: ProxyState): Promise<Response> {
  const { outgoing } = c.env;
  const cancel = new AbortController();
  outgoing.once("close", () => cancel.abort("its client disconnected"));
  if (outgoing.closed) cancel.abort("its client disconnected");
  const chat = dialect.read(await jsonBody(c, "Send the request as JSON.", (json) => parseExactly(json, "rounded")));

  return proxy.during(cancel, () =>
    withClientContext(site, async (context) => {
      const asked = await begin(c, chat, context, proxy, cancel.signal);
      const { id } = asked.run;
      // The last two are where the official clients look for it.
      for (const name of ["Agentbridge-Run", "X-Request-Id", "Request-Id"]) outgoing.setHeader(name, id);
      const speech = new Speech(chat);
      const finish = () => replyOf(asked, speech, context);
      if (!chat.isStream)
        return c.body(exactJson(dialect.whole(chat, id, await finish())), 200, { "Content-Type": "application/json" });
      const events = followRun(context, id, asked.ended);
      await streamReply(outgoing, dialect.frames(chat, id), { events, speech, finish });
      return RESPONSE_ALREADY_SENT;
    }),
  );
}

/** A client of these APIs has no way to say who or where it is, so it is whoever started the server. */
export function withClientContext<Result>(
  site: Site,
  operation: (context: Context) => Promise<Result>,
): Promise<Result> {
  const { connection, access, defaults } = site;
  return withContext(
    connection,
    { via: "http", as: access.name, project: defaults.project, cwd: process.cwd() },
    operation,
  );
}

async function begin(
  c: Exchange,
  chat: Chat,
  context: Context,
  proxy: ProxyState,
  signal: AbortSignal,
): Promise<Asked> {
  if (hasMark(chat, proxy.mark)) {
    const message =
      "This call comes from one of the proxy's own runs, which would loop. Point that agent's base URL at its provider.";
    throw badRequest(message, undefined, "loop_detected");
  }
  // After a timeout of their own, the official clients send the call again without asking.
  if (proxyWorkspace(context) && Number(c.req.header("x-stainless-retry-count")) > 0) {
    const message =
      "In agent mode an automatic retry is refused, as the first try may have edited files. See `agentbridge runs`.";
    throw new Failure(409, message, { code: "retry_refused" });
  }
  const { agent, model } = findModel(chat.model, await proxyAgents(context));
  checkAbilities(chat, agent);
  const effort = applyTuning(c, chat, agent, proxy);
  const form = await formOf(chat);
  return askAsModel(context, agent, { ...promptOf(chat, form, agent, proxy.mark), model, form, effort }, signal);
}

/** Returns the effort that the run gets, and names in a header all that is dropped. */
function applyTuning(c: Exchange, chat: Chat, agent: Provider, { options }: ProxyState): string | undefined {
  const { tuning, effort } = chat;
  if (tuning.length > 0 && !options.ignoresTuning) {
    const message = `${tuning.join(", ")} cannot be honoured: agents take no such setting. Leave that out, or start the server with --ignore-tuning.`;
    throw badRequest(message, tuning[0], "unsupported_parameter");
  }
  // Claude Code sends an effort that nobody has asked for, and that cannot be turned off.
  const isDropped = effort && agent.lacks.effort;
  const dropped = isDropped ? [...tuning, effort.parameter] : tuning;
  if (dropped.length > 0) c.env.outgoing.setHeader("Agentbridge-Ignored", dropped.join(", "));
  return isDropped ? undefined : effort?.value;
}

async function replyOf({ ended }: Asked, speech: Speech, context: Context): Promise<Reply> {
  const run = await ended;
  const { id, agent, permissions, end } = run;
  if (end?.error) throw failureOfRun(id, agent, end.error, permissions !== "read-only");
  return { ...speech.finish(await textOf(context, end?.answer ?? ""), end?.isCut === true), usage: usageOf(run) };
}
