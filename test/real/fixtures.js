import { test as base } from "../support/fixtures.js";
import { Rig } from "./rig.js";

/** `test`, with real hosts on the scratch machine as `rig`. */
export const test = base.extend({
  rig: async ({ box }, use) => {
    const rig = new Rig(box);
    await rig.install();
    await use(rig);
    await rig.close();
  },
});

/** The task that a text is about. A test learns ids only this way, so it fails if the host delivered nothing. */
export function taskIn(text) {
  const id = /\btask (\d+)/i.exec(text)?.[1];
  if (!id) throw new Error(`No task is named in:\n${text}`);
  return id;
}
