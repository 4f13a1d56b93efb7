import { rmSync } from "node:fs";
import { join } from "node:path";
import { execute, executeWatched } from "./commands.js";

const ANSWER = 'require("node:fs").readFileSync(0); setTimeout(() => console.log("Done"), Number(process.argv[2]));';
/** Prints a gigabyte of the piece that it is given. As a host, it then answers. */
const FLOOD = `#!/usr/bin/env node
if (process.argv[2] === "--version") process.exit();
const piece = Buffer.from(process.env.PIECE.repeat(65_536 / process.env.PIECE.length + 1));
const { writeFileSync } = require("node:fs");
for (let bytes = 0; bytes < 1e9; bytes += piece.length) writeFileSync(1, piece);
writeFileSync(1, '\\n{"type":"result","result":"Done"}\\n');`;

const WORDS = "The upload client now waits longer ✓ ".repeat(5);
const FLOODS = {
  "lines of text": { PIECE: `${WORDS}\n` },
  "one endless line": { PIECE: "x" },
  "a host's events": {
    PIECE: `${JSON.stringify({ type: "assistant", message: { content: [{ text: WORDS }] } })}\n`,
    host: "claude",
  },
  "one endless line in a host's stream": { PIECE: "x", host: "claude" },
};

/** Round by round: `node -e 0`, and what `ask` takes more than the agent alone, for agents that take these times. */
export function askOverheads(box, rounds, agentMilliseconds) {
  const script = box.write("answer.cjs", ANSWER);
  const agentFor = (ms) => ({ command: process.execPath, args: [script, String(ms)], permissions: ["read-only"] });
  box.configure({ agents: Object.fromEntries(agentMilliseconds.map((ms) => [`takes-${ms}`, agentFor(ms)])) });
  const samples = { node: [], overheads: agentMilliseconds.map(() => []) };
  for (let round = 0; round < rounds; round++) {
    samples.node.push(execute(box, ["-e", "0"]).value);
    for (const [index, ms] of agentMilliseconds.entries()) {
      const asked = execute(box, [box.program, "ask", `takes-${ms}`, "Go"]);
      if (asked.stdout !== "Done\n") throw new Error(`ask printed ${asked.stdout}`);
      samples.overheads[index].push(asked.value - execute(box, agentFor(ms).args, "Go").value);
    }
  }
  return samples;
}

/** One row for each kind of gigabyte: `{ label, milliseconds, megabytes }`. */
export function floods(box) {
  const command = box.write("flood.cjs", FLOOD, 0o755);
  return Object.entries(FLOODS).map(([label, { host, ...env }]) => {
    box.configure({ agents: { flood: { command, host, env, permissions: ["read-only"] } } });
    const { stderr, value, megabytes } = executeWatched(box, [box.program, "ask", "flood", "Go"]);
    if (!host && !stderr.includes("The answer is cut")) throw new Error(`${label}: ${stderr}`);
    rmSync(join(box.data, "runs"), { recursive: true });
    return { label, milliseconds: value, megabytes };
  });
}
