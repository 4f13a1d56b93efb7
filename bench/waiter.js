import { readFileSync } from "node:fs";
import { Team } from "../test/support/fakes.js";
import { Scratch } from "../test/support/scratch.js";
import { idlePercent } from "./idle.js";
import { against, header, row } from "./table.js";

/** The process that waits for a cooldown to end. */
export async function printWaiter() {
  const box = new Scratch();
  const team = new Team(box);
  try {
    team.agent("worker", [["claim", { say: "You've hit your usage limit." }]]);
    await team.send("worker");
    const [pid] = await team.waiting();
    // So that it has started a courier once, which loads more of Node.
    await box.json(["comment", "1", "--body", "Any news?"]);
    const percent = await idlePercent(pid);
    const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
    header("While work waits for a limit to end", "Peak memory", "Share of a core");
    row("The waiter", against(50, kilobytes / 1024, " MB", 0), against(0.1, percent, "%"));
  } finally {
    await team.stop();
    box.remove();
  }
}
