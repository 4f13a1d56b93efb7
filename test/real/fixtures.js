import { test as base } from "../support/fixtures.js";
import { MAY_REUSE } from "../support/reuse.js";
import { Desk } from "./desk.js";
import { Rig } from "./rig.js";

/** `test`, with real hosts on the scratch machine as `rig`, and their terminal UIs as `desk`. */
export const test = base.extend({
  rig: async ({ box }, use) => {
    // Setup only prepares the test. All that meets a host has a process of its own.
    Object.assign(box, { reusesProcesses: MAY_REUSE, reusable: new Set(["setup"]) });
    const rig = new Rig(box);
    await rig.install();
    await use(rig);
    await rig.close();
  },
  desk: async ({ box, rig }, use) => {
    const desk = new Desk(box, rig);
    await use(desk);
    await rig.close();
    await desk.clear();
  },
});

/** The task that a text is about. A test learns ids only this way, so it fails if the host delivered nothing. */
export function taskIn(text) {
  const id = /\btask (\d+)/i.exec(text)?.[1];
  if (!id) throw new Error(`No task is named in:\n${text}`);
  return id;
}
