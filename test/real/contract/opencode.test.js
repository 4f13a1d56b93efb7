import { expect } from "vitest";
import { test } from "../fixtures.js";
import { descriptorOf } from "./opencode-family.js";
import { lendsTools, wakes } from "./plugin-hosts.js";
import { contract } from "./suite.js";

contract(descriptorOf("opencode"));
wakes("opencode");
for (const api of ["openai", "anthropic"]) lendsTools("opencode", api, { settingsFolder: ".config/opencode" });

test("an OpenCode session is not continued from another folder", async ({ box, rig }) => {
  const { sessionId } = await (await rig.ask("opencode", ["opencode", "Hello"])).finish("Hello");
  rig.model("opencode").answerAll({ text: "Too late" });
  const cwd = box.repository("other");
  const { stdout } = await box.run(["ask", "opencode", "Go on", "--session", sessionId, "--cwd", cwd, "--json"], {
    cwd,
  });
  expect(JSON.parse(stdout).error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining(box.project) });
});
