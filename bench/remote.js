import { createReadStream, statSync, watch } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Network } from "../test/real/remote/machines.js";
import { sends } from "./changes.js";
import { sampleMilliseconds } from "./commands.js";
import { idlePercent } from "./idle.js";
import { seed } from "./seed.js";
import { against, header, median, row } from "./table.js";

/** The table of a team on a cluster of three, with a board of 1,000 open tasks and 100,000 entries. */
export async function printRemote(rounds) {
  const network = new Network();
  const first = await seed({ open: 1000, entries: 100_000 });
  try {
    const { url } = await network.nats(3);
    const second = network.machine();
    const seconds = async (work) => {
      const start = performance.now();
      await work();
      return (performance.now() - start) / 1000;
    };
    header("In a team", "Measured");
    row("Publishing 100,000 entries", `${(await seconds(() => first.json(["remote", "connect", url]))).toFixed(1)} s`);
    row("A new machine catches up on them", against(15, await seconds(() => second.connect(url)), " s", 1));
    const follower = await second.follow();
    const arrivals = await sends(first, 21, (subject) => arrivalIn(second, subject));
    row("From a send's commit until the other machine's replica has it", against(50, median(arrivals), " ms", 0));
    row("An idle follower's CPU", against(1, await idlePercent(follower.pid), "%"));

    const own = first.start("remote follow");
    const [{ node, ...commands }] = sampleMilliseconds([first], rounds);
    own.kill();
    await own.ended;
    for (const [label, values] of Object.entries(commands))
      row(label, `${(median(values) / median(node)).toFixed(2)}×`);
  } finally {
    await network.close();
    first.remove();
  }
}

function arrivalIn(machine, subject) {
  const path = join(machine.data, "activity.jsonl");
  const start = statSync(path).size;
  return new Promise((resolve) => {
    const watcher = watch(path, async () => {
      const now = Date.now();
      if (!(await text(createReadStream(path, { start }))).includes(subject)) return;
      watcher.close();
      resolve(now);
    });
  });
}
