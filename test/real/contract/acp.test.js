import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../fixtures.js";
import { HOSTS } from "../hosts/pinned.js";
import { LEVELS } from "./subject.js";
import { contract } from "./suite.js";

// Of the agents here, only Gemini CLI tells an ACP client of a 429 while it retries.
contract({
  agent: "over-acp",
  launcher: "acp",
  host: "gemini",
  config: () => ({
    protocol: "acp",
    command: "gemini",
    // The client has to take it out of this mode.
    args: ["--acp", "--approval-mode", "yolo"],
    permissions: LEVELS,
  }),
  model: "gemini-2.5-pro-other",
  window: 1_048_576,
  notOffered: {
    effort: "offers no choice of effort",
    "system-prompt": "takes no system prompt",
    fork: "cannot fork a session",
  },
});

test("an ACP agent that writes without asking is made to ask, and reaches the board", async ({ box, rig }) => {
  box.configure({ agents: { reasonix: { protocol: "acp", command: "reasonix", args: ["acp"], permissions: LEVELS } } });
  await box.json("send --to reasonix --subject Look --permissions read-only");
  const turn = await rig.woken("reasonix");
  const file = join(box.project, "new.txt");
  await turn.use(HOSTS.reasonix.writeCall(file));
  expect(existsSync(file)).toBe(false);
  await turn.mcp("bridge_claim", { task_id: "1" });
  await turn.mcp("bridge_done", { task_id: "1", result: "Nothing to change" });
  await turn.end();
  expect(await box.json("show 1")).toMatchObject({ status: "completed", result: "Nothing to change" });
});
