import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { taskIn } from "../fixtures.js";
import { HOSTS } from "../hosts/pinned.js";

const RESULT = "It now retries three times";

/** One real host sends a task. The other, which was never set up, is woken and does it, and the sender's hook tells the result. */
export async function expectHandOff(from, to, { box, rig }) {
  await rig.wire(from);
  const sender = await rig.start(from, "Have a retry added.", { isNamed: false });
  await sender.shell(`agentbridge send --to ${to} --subject "Add a retry" --body "Uploads fail now and then"`);

  const worker = await rig.woken(to);
  expect(worker.heard).toContain("Uploads fail now and then");
  // No settings hold this key.
  if (to === "claude") expect(worker.request.headers["x-api-key"]).toBe("dummy");
  const id = taskIn(worker.heard);
  expect(await worker.shell(`agentbridge claim ${id}`)).toContain(`Claimed task ${id}`);
  await worker.use(HOSTS[to].writeCall(join(box.project, "retry.txt")));
  expect(await worker.mcp("bridge_done", { task_id: id, result: RESULT })).toContain("is completed");
  await worker.end();

  expect(sender.transcript).not.toContain(RESULT);
  // This command never looks at the board, so the result has no other way in.
  await sender.shell("echo still here");
  expect(sender.transcript).toContain(`${to} completed it: "${RESULT}"`);
  await sender.end();
  expect(readFileSync(join(box.project, "retry.txt"), "utf8").trim()).toBe("6");
  expect(rig.events("task.sent")).toMatchObject([{ actor: { name: from } }]);
  expect(rig.events("task.changed")).toMatchObject(Array(2).fill({ actor: { name: to, session: worker.run } }));
  expect(rig.events("run.started")).toHaveLength(1);
}
