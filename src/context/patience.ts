import { SECOND } from "../base/time.ts";
import { courtesyAt } from "../delivery/start-courier.ts";
import { recordPresence } from "../store/sessions/presence-files.ts";
import { steadyNow } from "../system/awake-clock.ts";
import { type Context, dispatch, doDueWork } from "./context.ts";

/** A sandboxed wait blocks the very hooks that would start a courier, so it gives up rather than wait for ever. */
const COURIER_PATIENCE = 3 * SECOND;
/** A courier can die, and does not stay for what is far off. Nobody else may be there to start the next one. */
const DISPATCH_EVERY = 5 * SECOND;

export function courierPatience({ paths }: Context): number {
  return COURIER_PATIENCE + courtesyAt(paths.data);
}

/**
 * The loop of a command that waits. It yields with the board caught up: at once, whenever that may have changed, at the
 * time that `until` gives by `steadyNow`, and when `signal` is set off. Meanwhile it sees to what is due, and shows that its caller is there.
 */
export async function* looks(
  context: Context,
  signal: AbortSignal | undefined,
  until: () => number,
): AsyncGenerator<void> {
  const { store, caller } = context;
  const watcher = await store.watch();
  signal?.addEventListener("abort", watcher.poke);
  try {
    for (let dispatchAt = 0; ; ) {
      await store.refresh();
      await doDueWork(context);
      yield;
      if (steadyNow() >= dispatchAt) {
        dispatchAt = steadyNow() + DISPATCH_EVERY;
        await dispatch(context);
      }
      recordPresence(store.folder, caller.actor);
      await watcher.changed(Math.min(until(), dispatchAt) - steadyNow());
    }
  } finally {
    signal?.removeEventListener("abort", watcher.poke);
    await watcher.close();
  }
}
