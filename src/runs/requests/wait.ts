import { MINUTE } from "../../base/time.ts";
import type { Paths } from "../../settings/paths.ts";
import { afterAwake } from "../../system/awake-clock.ts";
import { watchFile } from "../../system/watch.ts";
import { type Answer, answerTo, type OpenRequest, openFileOf, settle } from "./files.ts";

/** Withdraws the request at `signal`, or once its time is up. A laptop's sleep uses none of that. */
export async function waitForAnswer(request: OpenRequest, paths: Paths, signal: AbortSignal): Promise<Answer> {
  const watcher = await watchFile(openFileOf(request, paths));
  let isTimeUp = false;
  const callOff = afterAwake(request.minutes * MINUTE, () => {
    isTimeUp = true;
    watcher.poke();
  });
  signal.addEventListener("abort", watcher.poke);
  try {
    for (; ; await watcher.changed()) {
      // An answer that has come first stands.
      if (isTimeUp || signal.aborted) settle(request, { verdict: "withdrawn" }, paths);
      const answer = answerTo(request, paths);
      if (answer) return answer;
    }
  } finally {
    callOff();
    signal.removeEventListener("abort", watcher.poke);
    await watcher.close();
  }
}
