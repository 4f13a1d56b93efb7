import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The scripts know no command. They ask the program at each Tab, so an upgrade cannot leave them behind. */
export function scriptFor(shell: string): string {
  return readFileSync(join(__dirname, "..", "templates", "completion", `agentbridge.${shell}`), "utf8").trimEnd();
}
