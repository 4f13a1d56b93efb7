import { createParser, type EventSourceMessage } from "eventsource-parser";
import { SECOND } from "../../base/time.ts";
import { asRefusal, type Refusal, request } from "./api.ts";

const FIRST_PAUSE = SECOND / 4;
const LONGEST_PAUSE = 8 * SECOND;

interface Follower {
  onEvent(event: EventSourceMessage): void;
  /** It tries again, unless the refusal is final. */
  onLost(refusal: Refusal, isFinal: boolean): void;
  /** A connection that a sleeping laptop has lost gives no error, only silence. */
  maxSilence?: number;
}

/**
 * Reads server-sent events until the returned function is called. `EventSource` cannot send a token. A browser allows
 * six connections to a host, so a hidden tab gives its own up, and later goes on where it was.
 */
export function follow(path: string, { onEvent, onLost, maxSilence }: Follower): () => void {
  let lastId: string | undefined;
  let pause = FIRST_PAUSE;
  let connection: AbortController | undefined;
  let timer: number | undefined;

  function disconnect(): void {
    clearTimeout(timer);
    connection?.abort();
  }

  function reconnect(): void {
    disconnect();
    if (document.hidden) return;
    connection = new AbortController();
    const { signal } = connection;
    read(signal).catch((error) => signal.aborted || lose(error));
  }

  function lose(error: unknown): void {
    const refusal = asRefusal(error);
    const isFinal = [400, 401, 403, 404].includes(refusal.status);
    disconnect();
    onLost(refusal, isFinal);
    if (!isFinal) timer = setTimeout(reconnect, pause);
    pause = Math.min(pause * 2, LONGEST_PAUSE);
  }

  async function read(signal: AbortSignal): Promise<void> {
    const parser = createParser({
      onEvent(event) {
        lastId = event.id ?? lastId;
        pause = FIRST_PAUSE;
        if (!signal.aborted) onEvent(event);
      },
    });
    const response = await request(path, { signal, headers: lastId ? { "Last-Event-ID": lastId } : {} });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    while (reader && !signal.aborted) {
      clearTimeout(timer);
      if (maxSilence) timer = setTimeout(lose, maxSilence, "The server has fallen silent.");
      const { value, done } = await reader.read();
      if (done) break;
      parser.feed(value);
    }
    throw new Error("The server has closed the connection.");
  }

  document.addEventListener("visibilitychange", reconnect);
  reconnect();
  return () => {
    document.removeEventListener("visibilitychange", reconnect);
    disconnect();
  };
}
