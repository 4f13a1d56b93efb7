import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { taskIn, test } from "./fixtures.js";

test.for(["claude", "codex"])(
  "a read-only run of %s reads and reports, but cannot write",
  async (name, { box, rig }) => {
    await rig.wire(name);
    box.write(join(box.project, "notes.txt"), "The limit is 5\n");
    await box.json(["send", "--to", name, "--subject", "Find the limit", "--permissions", "read-only"]);

    const run = await rig.woken(name);
    const task_id = taskIn(run.heard);
    await run.mcp("bridge_claim", { task_id });
    expect(await run.shell("cat notes.txt")).toContain("The limit is 5");
    for (const command of ["echo 6 > new.txt", "touch new.txt", "agentbridge whoami > new.txt"]) {
      await run.shell(command);
      expect(existsSync(join(box.project, "new.txt")), command).toBe(false);
    }
    await run.mcp("bridge_done", { task_id, result: "It is 5" });
    await run.end();

    expect(await box.json(`show ${task_id}`)).toMatchObject({ status: "completed", result: "It is 5" });
  },
);
