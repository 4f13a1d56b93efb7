import { hasTurn } from "../delivery/plan.ts";
import { Loop } from "../runs/loop.ts";
import type { Supervisor } from "../runs/monitor.ts";
import { boardViewOf } from "../store/board-store.ts";
import { type Context, dispatch, doDueWork } from "./context.ts";

/** For a command that looks after its own runs. Whatever else falls due meanwhile, it starts a courier for. */
export function asSupervisor(context: Context, signal: AbortSignal): Supervisor {
  const { store } = context;
  return {
    ...context,
    signal,
    loop: new Loop(store, signal, () => doDueWork(context).then(() => dispatch(context))),
    hasTurn: (waiting) => hasTurn(waiting, boardViewOf(store), context),
  };
}
