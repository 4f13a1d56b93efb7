import { Team } from "./fakes.js";
import { test as base } from "./fixtures.js";
import { stopReused } from "./reuse.js";

/** The script of an agent that does its most urgent task. */
export const FINISH = ["claim", "done --result finished"];

/** `test`, with fake agents and a fake desktop as `team`. These tests mostly wait, so a file's run side by side. */
export const test = base.extend({
  team: async ({ box, skip }, use) => {
    const team = new Team(box, skip);
    await use(team);
    await stopReused(box.root);
    await team.stop();
  },
}).concurrent;

/** A task's attempts, each as `channel outcome`. */
export function attemptsOf(task) {
  return task.delivery.attempts.map(({ channel, outcome }) => `${channel} ${outcome}`);
}
