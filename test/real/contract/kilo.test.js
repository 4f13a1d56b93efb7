import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { taskIn, test } from "../fixtures.js";
import { descriptorOf } from "./opencode-family.js";
import { lendsTools, wakes } from "./plugin-hosts.js";
import { contract } from "./suite.js";

contract(descriptorOf("kilo"));
wakes("kilo");
// Its own model in the tests above already has the other API.
lendsTools("kilo", "anthropic", { settingsFolder: ".config/kilo" });

test("in Kilo's sandbox a woken edit run reaches the board from its shell", async ({ box, rig }) => {
  const file = join(box.home, ".config", "kilo", "kilo.json");
  box.write(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), sandbox: { enabled: true } }));
  await box.json(["send", "--to", "kilo", "--subject", "Count the tests"]);
  const turn = await rig.woken("kilo");
  const id = taskIn(turn.heard);
  expect(await turn.shell(`agentbridge claim ${id}`)).toContain(`Claimed task ${id}`);
  await turn.shell(`agentbridge done ${id} --result "There are 42"`);
  await turn.end();
  expect(await box.json(["show", id])).toMatchObject({ status: "completed", result: "There are 42" });
});
