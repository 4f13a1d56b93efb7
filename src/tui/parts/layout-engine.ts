// What ink gets in place of yoga-layout: see scripts/build/ink-plugin.js.
import { loadYoga } from "yoga-layout/load";

const engine = {};
export default engine;

/** Nothing can be drawn before this. */
export async function loadLayoutEngine(): Promise<void> {
  Object.assign(engine, await loadYoga());
}
