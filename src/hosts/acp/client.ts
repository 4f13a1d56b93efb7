import {
  type AnyMessage,
  type ClientContext,
  client,
  type InitializeResponse,
  PROTOCOL_VERSION,
  RequestError,
} from "@agentclientprotocol/sdk/unstable";
import { shorten } from "../../base/text.ts";
import { textAt } from "../common/host.ts";
import type { AgentEvent, LaunchContext, LaunchRequest, Trouble } from "../launch/launcher.ts";
import { listAt, troubleOf } from "../launch/stream.ts";
import { takeUpLogin } from "./login.ts";
import { Refusal } from "./refusal.ts";
import { openSession } from "./session.ts";
import { Steering } from "./steering.ts";
import { Turn } from "./turn.ts";

const AUTH_REQUIRED = -32000;
/** Ends an agent that does nothing but ask for what it is denied. */
const MAX_REMINDERS = 10;

/** Starts an ACP agent, gives it one prompt, and lets it go. */
export async function prompt(request: LaunchRequest, context: LaunchContext): Promise<void> {
  let hello: InitializeResponse | undefined;
  /** Absent until the prompt is sent: what comes earlier is a loaded session's history. */
  let turn: Turn | undefined;
  let steering: Steering | undefined;
  const passMessages = () => {
    if (turn?.isUsingTool) steering?.pass();
  };
  const tell = async (text: string) => {
    const isTaken = steering?.hold(text);
    passMessages();
    return (await isTaken) ?? false;
  };
  const cancel = () => {
    if (turn) child.send({ jsonrpc: "2.0", method: "session/cancel", params: { sessionId: turn.sessionId } });
  };
  const { child, stream } = start(request, context, (params) => {
    const breach = turn?.update(params);
    if (!breach) return passMessages();
    cancel();
    connection.close(new Refusal("AGENT_FAILED", breach));
  });
  const connection = client({ name: "agentbridge" })
    .onRequest("session/request_permission", async ({ params }) => {
      const outcome = context.signal.aborted ? undefined : await turn?.decide(params);
      return { outcome: outcome && !context.signal.aborted ? outcome : { outcome: "cancelled" } };
    })
    .connect(stream);
  context.signal.addEventListener("abort", cancel);

  const converse = async (agent: ClientContext): Promise<AgentEvent> => {
    hello = await agent.request("initialize", {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: {},
      clientInfo: { name: "agentbridge", version: VERSION },
    });
    await takeUpLogin(agent, hello);
    const { sessionId, model } = await openSession(agent, hello, request);
    context.emit({ type: "session", sessionId, model });
    context.signal.throwIfAborted();
    turn = new Turn(sessionId, textAt(hello, "agentInfo", "name"), request, context);
    steering = Steering.of(agent, hello, sessionId);
    if (steering) context.listen(tell);
    const pictures = request.images.map(({ mediaType, data }) => ({
      type: "image" as const,
      mimeType: mediaType,
      data: data.toString("base64"),
    }));
    let blocks = [{ type: "text" as const, text: request.prompt }, ...pictures];
    for (let reminders = 0; ; reminders++) {
      const reply = await agent.request("session/prompt", { sessionId, prompt: blocks });
      const ending = turn.end(steering ? await steering.lastReply(reply) : reply);
      // Some agents end their turn at a denial, without a word.
      const denial = turn.takeUnansweredDenial();
      if (!denial || ending.type !== "answer" || reminders === MAX_REMINDERS) return ending;
      context.signal.throwIfAborted();
      blocks = [{ type: "text", text: `Your last call was denied. ${denial}` }];
    }
  };
  try {
    context.emit(await converse(connection.agent));
  } catch (error) {
    if (error instanceof Refusal) context.emit({ type: "error", code: error.code, message: error.message });
    else if (error instanceof RequestError) context.emit({ type: "error", ...troubleIn(error, hello) });
    // Once the process has gone, its last output says more than the closed connection.
    else if (!connection.signal.aborted && !context.signal.aborted) throw error;
  } finally {
    turn = undefined;
    child.dismiss();
    await steering?.close(child.ended);
    connection.close();
    await child.ended;
  }
}

/** Updates go around the SDK, which would queue them without a limit and complain on stderr of those it does not know. */
function start({ args }: LaunchRequest, context: LaunchContext, onUpdate: (params: unknown) => void) {
  const incoming = new TransformStream<AnyMessage, AnyMessage>();
  const writer = incoming.writable.getWriter();
  const awaited = new Set<unknown>();
  const child = context.start({
    args,
    onMessage(message) {
      if (message.method === "session/update") onUpdate(message.params);
      else if ("method" in message ? "id" in message : awaited.delete(message.id)) {
        // This fails only once the connection is closed, when nothing waits for the message.
        writer.write(message as AnyMessage).catch(() => {});
      }
    },
  });
  // Whoever awaits the process hears why it could not start.
  child.ended.finally(() => writer.close()).catch(() => {});
  const writable = new WritableStream<AnyMessage>({
    write(message) {
      if ("method" in message && "id" in message) awaited.add(message.id);
      child.send(message);
    },
  });
  return { child, stream: { readable: incoming.readable, writable } };
}

function troubleIn({ code, message, data }: RequestError, hello: unknown): Trouble {
  const details = textAt(data, "details") ?? textAt(data, "message") ?? textAt(data);
  const words = shorten(details && !message.includes(details) ? `${message}: ${details}` : message, 2000);
  // Gemini CLI gives the model server's status as the code.
  if (code !== AUTH_REQUIRED) return troubleOf(words, code >= 400 && code < 600 ? code : undefined);
  const way = textAt(listAt(hello, "authMethods")[0], "description");
  return { code: "NOT_LOGGED_IN", message: way ? `${words} (${shorten(way, 200)})` : words };
}
