import { setTimeout as delay } from "node:timers/promises";
import { Desk } from "../test/real/desk.js";
import { Rig } from "../test/real/rig.js";
import { Scratch } from "../test/support/scratch.js";

/** Wakes the real Claude Code and Codex in turn. The rig looks for a request every 50 ms, which is in the figures. */
export async function idleWakes(rounds) {
  await import("../test/real/install-hosts.js");
  const box = new Scratch();
  const rig = new Rig(box);
  const desk = new Desk(box, rig);
  await rig.install();
  try {
    const windows = { claude: await desk.openClaude(), codex: await desk.openCodex() };
    const samples = { claude: [], codex: [] };
    for (let index = 0; index < rounds; index++) {
      for (const [name, window] of Object.entries(windows)) {
        await delay(1000);
        const start = performance.now();
        const { id } = await box.json(`send --to ${name} --subject Measure`);
        const turn = await window.turn();
        samples[name].push(performance.now() - start);
        for (const verb of ["claim", "done"]) await turn.shell(`agentbridge ${verb} ${id}`);
        await desk.rest(name, turn);
      }
    }
    await delay(1000);
    return { ...samples, leftOver: desk.ourProcesses.filter((command) => command !== "mcp").length };
  } finally {
    await rig.close();
    await desk.clear();
    box.remove();
  }
}
