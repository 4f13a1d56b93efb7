// Wakes an idle window of Qwen Code through its message socket. It runs as a hook that lasts as long as the session.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { connect } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { Session } from "./session.mjs";

/** The window may hold a message back or refuse it, so this holds nothing from the board. The hooks tell the items. */
const NUDGE =
  "Something waits for you on the agentbridge board. If it is not listed here, check the agentbridge inbox.";
/** Qwen Code ends this process as it exits, but not when it is killed or begins another session. */
const LOOK_MS = 10_000;

export async function listen(hooks) {
  const { QWEN_CODE_MESSAGING_SOCKET: path, QWEN_CODE_MESSAGING_TOKEN: token } = process.env;
  // A headless session has no socket, and the user can turn it off.
  if (!path || !token) return;
  const window = process.ppid;
  const { session_id: id, cwd, source } = await json(process.stdin);
  const push = async () => {
    const frames = [
      { type: "auth", token },
      {
        type: "user",
        msgId: randomUUID(),
        fromName: "agentbridge",
        toSessionId: id,
        message: { role: "user", content: NUDGE },
      },
    ];
    const lines = frames.map((frame) => `${JSON.stringify({ msgV: 1, ...frame })}\n`);
    await once(connect(path).end(lines.join("")).resume(), "close");
    throw new Error("The news itself has not been told.");
  };
  await new Session({ hooks, id, cwd, push }).checkIn("start", { source });
  do await setTimeout(LOOK_MS);
  while (process.ppid === window && !(await hasOtherSession(window, id)));
}

function hasOtherSession(window, id) {
  return readFile(join(process.env.QWEN_HOME || join(homedir(), ".qwen"), "sessions", `${window}.json`), "utf8")
    .then((text) => JSON.parse(text).sessionId !== id)
    .catch(() => false);
}
