// A disk that is full for the soak's own processes only, for as long as a flag file exists.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { WRITE_STEPS, withFaults } from "../test/support/faults.js";

const PROBE = fileURLToPath(new URL("probe.cjs", import.meta.url));
const NO_NEW_FILES = [{ call: "mkdir" }, { call: "writeFile" }, { call: "open", file: "board.json.lock" }].map(
  (call) => ({ ...call, error: "ENOSPC" }),
);

export const OUTAGES = {
  "no room at all": [...NO_NEW_FILES, { ...WRITE_STEPS.appending, error: "ENOSPC" }],
  "room for part of a line": [...NO_NEW_FILES, { ...WRITE_STEPS.appending, bytes: 70 }],
  "room for all but the newline": [...NO_NEW_FILES, { ...WRITE_STEPS.appending, bytes: -1 }],
  "room for the journal alone": NO_NEW_FILES,
  "no room at the sync": [{ ...WRITE_STEPS.syncing, error: "ENOSPC" }],
};

/** The variables of a process that feels every outage, and any faults of its own. */
export function exposed(box, ...own) {
  const shared = Object.entries(OUTAGES).flatMap(([name, faults]) =>
    faults.map((fault) => ({ ...fault, during: join(box.root, name) })),
  );
  const env = withFaults(...own, ...shared);
  return { ...env, NODE_OPTIONS: `${env.NODE_OPTIONS} --require ${JSON.stringify(PROBE)}` };
}

export async function duringOutage(box, name, wait) {
  const start = Date.now();
  const flag = box.write(name, "");
  await wait();
  rmSync(flag);
  return { start, end: Date.now() };
}
