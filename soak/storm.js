// What is done to the agents while they work. None of it may lose anything.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { resume, WRITE_STEPS } from "../test/support/faults.js";
import { duringOutage, OUTAGES } from "./disk.js";
import { startCommand } from "./faces.js";

const TORN_APPENDS = [90, -1].map((bytes) => ({ ...WRITE_STEPS.appending, bytes }));
/** Once every agent waits for the paused server, no call ends until its client gives up. */
const LONGEST_PAUSE_MS = 5000;

/** Each takes the soak's parts, and resolves once it is over. */
export const FAULTS = {
  "MCP server killed": ({ mortal }) => mortal.mcp.killAndRestart(),
  "HTTP server killed": ({ mortal }) => mortal.http.killAndRestart(),
  async "server paused"({ servers, random, ledger }) {
    const server = random.pick(servers);
    await server.signal("SIGSTOP");
    await Promise.race([ledger.after(5 + random.below(40)), delay(LONGEST_PAUSE_MS, undefined, { ref: false })]);
    await server.signal("SIGCONT");
  },
  "command killed at any moment": (soak) =>
    sendAimedAt(soak, [], async (child) => {
      await delay(soak.random.below(150));
      child.kill("SIGKILL");
    }),
  "command killed at a step": (soak) =>
    sendAimedAt(soak, [{ ...soak.random.pick([...Object.values(WRITE_STEPS), ...TORN_APPENDS]), signal: "SIGKILL" }]),
  "command paused at a step": (soak) => pauseAt(soak.random.pick(Object.values(WRITE_STEPS)), soak),
  // Its line is then sure to lose its place.
  "command paused before its append": (soak) => pauseAt(WRITE_STEPS.appending, soak),
  "line torn"({ box, random }) {
    appendFileSync(join(box.data, "activity.jsonl"), random.pick(['{"v":1,"seq":7,"id":"to', "\0".repeat(5000)]));
  },
  ...Object.fromEntries(Object.keys(OUTAGES).map((name) => [`disk with ${name}`, (soak) => fillDisk(name, soak)])),
};

async function fillDisk(name, { box, ledger, random }) {
  ledger.outages.push(await duringOutage(box, name, () => ledger.after(20 + random.below(30))));
}

function pauseAt(step, soak) {
  return sendAimedAt(soak, [{ ...step, signal: "SIGSTOP", times: 1 }], async (child) => {
    const stopped = new Promise((resolve) => child.stderr.on("data", (text) => text.includes("[fault") && resolve()));
    await Promise.race([stopped, child.ended]);
    const { agents, random, visitor } = soak;
    await random.pick(agents).write("send", { to: visitor.name });
    await resume(child);
  });
}

function sendAimedAt({ box, ledger, random, visitor }, faults, meddle) {
  // To itself, so that the task stands in no other inbox.
  const request = { as: visitor.name, face: "cli", verb: "send", to: visitor.name, ...ledger.text(random) };
  return ledger.record(request, async () => {
    const child = startCommand(box, request, ...faults);
    await meddle?.(child);
    return child.answer;
  });
}
