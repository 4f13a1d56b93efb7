import type { ServerResponse } from "node:http";
import { SECOND } from "../../base/time.ts";
import type { RunProgress } from "../../features/runs/follow-run.ts";
import { EventStream } from "../common/event-stream.ts";
import type { Frames, Reply } from "./chat.ts";
import { toFailure } from "./failure.ts";
import type { Speech } from "./speech.ts";

/** Clients give up on a silent connection, and an agent can work for minutes without a word. */
const PING_EVERY = 10 * SECOND;
const FROM_THE_MODEL = new Set<RunProgress["type"]>(["text", "thinking", "tool"]);

interface Source {
  events: AsyncIterable<RunProgress>;
  speech: Speech;
  finish(): Promise<Reply>;
}

/** The headers wait for the first output, so a failure before that is thrown and can have its own status. */
export async function streamReply(
  response: ServerResponse,
  frames: Frames,
  { events, speech, finish }: Source,
): Promise<void> {
  let stream: EventStream | undefined;
  const open = (): EventStream => {
    if (stream) return stream;
    stream = new EventStream(response);
    stream.send(frames.start());
    return stream;
  };
  const say = async (text: string) => {
    if (text === "") return;
    open().send(frames.text(text));
    await open().room();
  };
  let isAtWork = false;
  const timer = setInterval(() => (isAtWork || stream) && open().beat(frames.ping), PING_EVERY);
  try {
    for await (const event of events) {
      isAtWork ||= FROM_THE_MODEL.has(event.type);
      await say(speech.hear(event));
    }
    const reply = await finish();
    await say(reply.text);
    open().send(frames.end(reply));
  } catch (thrown) {
    if (!stream) throw thrown;
    stream.send(frames.error(toFailure(thrown)));
  } finally {
    clearInterval(timer);
    stream?.end();
  }
}
