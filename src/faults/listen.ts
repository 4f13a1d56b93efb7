import { onFault } from "../base/faults.ts";

/** Sends this process's faults to the log. `who` is its command. Returns a wait for those that are on their way. */
export function logFaults(who: string): () => Promise<unknown> {
  let logged: Promise<unknown> = Promise.resolve();
  onFault((doing, error) => {
    // The log brings the redactor and the source maps, which a command without faults should not load.
    const entry = import("./log.ts").then(({ logFault }) => logFault({ who, doing, error }, process.env));
    // If the program has been removed meanwhile, there is nowhere left to report to.
    logged = Promise.allSettled([logged, entry]).then(() => {});
  });
  return () => logged;
}
