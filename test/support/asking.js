import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "./scratch.js";

/** The settings of an agent that takes these steps of asking-agent.cjs, and a function that gives what came of them. */
export function askingAgent(box, steps) {
  const path = join(box.root, "steps.jsonl");
  const args = [join(CHECKOUT, "test", "support", "asking-agent.cjs"), ...steps];
  const lines = () => (existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : []);
  return {
    agents: { bot: { command: "node", args, protocol: "acp", env: { STEPS_LOG: path } } },
    taken: () => lines().map((line) => JSON.parse(line)),
  };
}
