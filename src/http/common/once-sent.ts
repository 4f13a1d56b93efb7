import type { Exchange } from "./site.ts";

/** Has `work` done once the whole body of the response has been written, and never if the client goes first. */
export function onceSent({ req, env: { incoming, outgoing } }: Exchange, work: () => Promise<unknown>): void {
  // Hono answers HEAD by dropping the body of a GET.
  if (req.method === "HEAD") return;
  const { socket } = incoming;
  // Node also reports the finish of a response whose last write has failed.
  outgoing.prependOnceListener("finish", () => {
    if (!socket.destroyed && !socket.errored && outgoing.statusCode < 300) void work();
  });
}
