import { setTimeout as delay } from "node:timers/promises";
import { askingAgent } from "../test/support/asking.js";
import { until } from "../test/support/scratch.js";

/** From the start of `allow` until the agent has the answer. */
export async function allowToRun(box, rounds) {
  const commands = Array.from({ length: rounds }, (_, index) => `make ${index}`);
  const { agents, taken } = askingAgent(
    box,
    commands.map((command) => `?${command}`),
  );
  box.configure({ wake: { launchesPerHour: 1000 }, agents });
  const { taskId, runId } = await box.json("dispatch bot Measure --permissions edit --in-place");
  const samples = [];
  for (const [index, command] of commands.entries()) {
    await until(async () => (await box.run(`show ${taskId}`)).stdout.includes(`\n> ${command}\n`));
    await delay(400);
    const start = Date.now();
    await box.json(`allow ${taskId}`);
    const { isAllowed, at } = await until(() => taken()[index]);
    if (!isAllowed) throw new Error(`${command} was not allowed`);
    samples.push(at - start);
  }
  await box.json(`runs wait ${runId}`);
  return samples;
}
