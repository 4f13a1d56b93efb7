import { startServer } from "../test/support/server.js";
import { against, header, median, row } from "./table.js";

/** It stays a while after its first word, so that only a face that streams is quick. */
const AGENT = 'require("node:fs").readFileSync(0); console.log("Ahoy"); setTimeout(() => {}, 300);';
const REQUEST = { model: "speaker", max_tokens: 100, stream: true, messages: [{ role: "user", content: "Go" }] };
const PATHS = ["/v1/chat/completions", "/v1/messages"];

/** The time until an agent's first word: from the start of `agentbridge run`, and from a request to the proxy. */
export async function printProxy(box, rounds) {
  const args = [box.write("speaker.cjs", AGENT)];
  box.configure({ agents: { speaker: { command: process.execPath, args, permissions: ["read-only"] } } });
  const server = await startServer(box, { args: ["--proxy"] });
  const [alone, run, proxied] = [[], [], PATHS.map(() => [])];
  try {
    for (let round = 0; round < rounds; round++) {
      alone.push(await firstWord(() => box.spawn(process.execPath, args).stdout));
      run.push(await firstWord(() => box.start("run speaker Go").stdout));
      for (const [index, path] of PATHS.entries()) {
        proxied[index].push(await firstWord(() => server.open(`POST ${path}`, { body: REQUEST })));
      }
    }
  } finally {
    await server.stop();
  }

  const time = (values) => `${median(values).toFixed(0)} ms`;
  header("The first word of an agent", "After", "More than with `run`");
  row("By itself", time(alone), "");
  row("Through `run`", time(run), "");
  for (const [index, values] of proxied.entries()) {
    // Round by round, as the machine drifts.
    const added = median(values.map((ms, round) => ms - run[round]));
    row(`Through \`${PATHS[index]}\``, time(values), against(50, added, " ms", 0));
  }
}

/** Reads to the end, so that no run overlaps with the next. */
async function firstWord(open) {
  const start = performance.now();
  let output = "";
  let milliseconds;
  for await (const chunk of await open()) {
    output += chunk;
    if (output.includes("Ahoy")) milliseconds ??= performance.now() - start;
  }
  if (milliseconds === undefined) throw new Error(`The agent's word is not in: ${output}`);
  return milliseconds;
}
