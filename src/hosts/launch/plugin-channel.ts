// How a plugin of ours, inside a host, reaches its run's supervisor. hooks/runs/channel.mjs is the other end.
import { randomUUID, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { noting } from "../../base/faults.ts";

/** As for a line of a host's own stream. */
const MAX_QUESTION_BYTES = 4 * 1024 * 1024;
/** Keeps a process that has no key from holding a connection. */
const SILENCE_MS = 10_000;

export interface Channel {
  port: number;
  /** Keeps other users of the machine from putting questions. */
  key: string;
}

/**
 * Each connection carries one question and its answer, and no answer is ever taken in. So even with the key, a command
 * of the run can approve nothing. It is a port, since that command could replace a file or a named socket.
 */
export async function withChannel(
  answer: (question: unknown) => unknown,
  use: (channel: Channel) => Promise<void>,
): Promise<void> {
  const key = randomUUID();
  const open = new Set<Socket>();
  const server = createServer((socket) => {
    open.add(socket);
    // The host may be ended while it waits.
    socket.on("error", () => {}).on("close", () => open.delete(socket));
    serve(socket, Buffer.from(key), answer).catch(() => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  server.on("error", noting("serving a run's plugin"));
  try {
    await use({ port: (server.address() as AddressInfo).port, key });
  } finally {
    server.close();
    for (const socket of open) socket.destroy();
  }
}

/** A question is the key and then a line of JSON. Anything else throws, which the plugin takes for a denial. */
async function serve(socket: Socket, key: Buffer, answer: (question: unknown) => unknown): Promise<void> {
  socket.setTimeout(SILENCE_MS, () => socket.destroy());
  let received = Buffer.alloc(0);
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
    received = Buffer.concat([received, chunk]);
    const isStranger = received.length >= key.length && !timingSafeEqual(received.subarray(0, key.length), key);
    if (isStranger || received.length > MAX_QUESTION_BYTES) throw new Error("That is not a question of the plugin.");
    if (chunk.includes("\n")) break;
  }
  socket.setTimeout(0);
  socket.end(JSON.stringify(await answer(JSON.parse(received.toString("utf8", key.length))))).resume();
}
