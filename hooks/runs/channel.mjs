// A run's line to its supervisor. This runs inside the host, on Node or Bun.
import { connect } from "node:net";

/** Resolves to the answer, or to nothing if the supervisor gives none. */
export function ask({ port, key }, question) {
  return new Promise((resolve) => {
    const chunks = [];
    const socket = connect(port, "127.0.0.1", () => socket.write(`${key}${JSON.stringify(question)}\n`));
    socket.on("data", (chunk) => chunks.push(chunk));
    socket.on("error", resolve).on("close", resolve);
    socket.on("end", () => resolve(Buffer.concat(chunks)));
  })
    .then((answer) => (Buffer.isBuffer(answer) ? JSON.parse(answer.toString()) : undefined))
    .catch(() => undefined);
}

/** Gives `hand` what waits for the run. Call it only where the turn is sure to go on. `hand` says if the host took it. */
export async function passMessages(channel, hand) {
  const { text, id } = (await ask(channel, { type: "messages" })) ?? {};
  if (!text) return;
  const isTaken = await hand(text).catch(() => false);
  await ask(channel, { type: "receipt", id, isTaken });
}
