import { toBridgeError } from "../base/errors.ts";
import { noteFault, noting } from "../base/faults.ts";
import { errorText, withFlags } from "../replies/reply.ts";
import { print } from "../system/print.ts";

/** Hosts show nobody the stderr of a hook that exits with 0, so the error goes to the log as well. */
export async function reportFailure(doing: string, thrown: unknown): Promise<void> {
  const error = toBridgeError(thrown, doing);
  if (error === thrown) noteFault(doing, error);
  await print(2, errorText(error, withFlags({}))).catch(noting("printing an error"));
}
