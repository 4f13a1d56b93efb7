// Checks src/ against the layer rules. `npm run lint` runs it.
import { fileURLToPath } from "node:url";
import { breachesIn } from "./layers/breaches.js";
import * as rules from "./layers/rules.js";

const breaches = breachesIn(fileURLToPath(new URL("../src", import.meta.url)), rules);
if (breaches.length > 0) {
  console.error([...breaches, "The rules are in scripts/layers/rules.js."].join("\n"));
  process.exitCode = 1;
}
