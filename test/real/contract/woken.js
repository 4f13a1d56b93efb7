import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { taskIn } from "../fixtures.js";
import { HOSTS } from "../hosts/pinned.js";

/** Sends a read-only task to a host that was never set up, and plays the model that finishes it. Returns the turn. */
export async function expectWokenToFinish(name, { box, rig }) {
  await box.json(["send", "--to", name, "--subject", "Count the tests", "--permissions", "read-only"]);
  const turn = await rig.woken(name);
  const id = taskIn(turn.heard);
  expect(await turn.mcp("bridge_claim", { task_id: id })).toContain(`Claimed task ${id}`);
  const file = join(box.project, "new.txt");
  await turn.use(HOSTS[name].writeCall(file));
  await turn.mcp("bridge_done", { task_id: id, result: "There are 42" });
  await turn.end();
  expect(existsSync(file)).toBe(false);
  expect(await box.json(["show", id])).toMatchObject({ status: "completed", result: "There are 42" });
  expect(rig.events("task.changed").map(({ actor }) => actor.name)).toEqual([name, name]);
  return turn;
}
