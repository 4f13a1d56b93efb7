import { setTimeout as delay } from "node:timers/promises";
import { noteFault } from "../../base/faults.ts";
import { MINUTE } from "../../base/time.ts";
import { type Connection, rememberPlace } from "../../context/context.ts";
import { locate } from "../../context/locate.ts";
import { nudge } from "../../delivery/start-courier.ts";
import { loadConfig } from "../../settings/config.ts";

/** A sender outside a sandbox starts its own courier, whose environment is better: Codex gives its servers almost none. */
const HEAD_START_MS = 700;
const MAX_PAUSE = 5 * MINUTE;

/** Starts couriers for what sandboxed commands have sent, until `signal` is set off. */
export async function watchOutbox(connection: Connection, signal: AbortSignal): Promise<void> {
  const { store, paths, env } = connection;
  // A run's own courier is watching already.
  if (env.AGENTBRIDGE_RUN_HOST) return delay(2 ** 31 - 1, undefined, { signal }).catch(() => {});
  const watcher = await store.watch();
  signal.addEventListener("abort", watcher.poke);
  let pause = HEAD_START_MS;
  let nudgedAt: number | undefined;
  while (!signal.aborted) {
    try {
      await delay(pause, undefined, { signal });
      await store.refresh();
      const { seq } = store.position;
      // An agent that uses only its sandboxed shell calls no tool, so nothing else would make its folder known.
      rememberPlace(locate(process.cwd()), connection);
      const hasNudged = await nudge(store, { config: await loadConfig(paths), paths, env });
      // A courier that gets nowhere, say on a full disk, must not be started again and again.
      pause = hasNudged && nudgedAt === seq ? Math.min(pause * 4, MAX_PAUSE) : HEAD_START_MS;
      if (hasNudged) nudgedAt = seq;
    } catch (error) {
      if (!signal.aborted) noteFault("watching for what waits to be delivered", error);
    }
    if (!signal.aborted) await watcher.changed();
  }
  await watcher.close();
}
