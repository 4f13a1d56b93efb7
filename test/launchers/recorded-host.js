import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../support/scratch.js";

export const HOST_INPUT = join(CHECKOUT, "test", "support", "host-input.cjs");

/** The lines of a stream that the real host printed. */
export function recorded(name) {
  const text = readFileSync(join(CHECKOUT, "test", "support", "streams", `${name}.jsonl`), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/**
 * Puts a program on the PATH that prints these lines and exits with 0, or with `stays` waits to be ended. Returns a
 * function that gives the `args`, `env`, `stdin` and `messages` of its last launch.
 */
export function replay(box, program, lines, { stays = false } = {}) {
  const launch = box.write(`${program}-launch.json`, "");
  const script = `#!/usr/bin/env node
    const fs = require("node:fs");
    const { print, readPrompt } = require(${JSON.stringify(HOST_INPUT)});
    const seen = { args: process.argv.slice(2), env: process.env, ...readPrompt() };
    fs.writeFileSync(${JSON.stringify(launch)}, JSON.stringify(seen));
    ${JSON.stringify(lines)}.forEach(print);
    if (${stays}) setInterval(() => {}, 1000);`;
  box.write(join(box.bin, program), script, 0o755);
  return () => JSON.parse(readFileSync(launch, "utf8"));
}

/** The result of `ask`, whether it succeeds or not. */
export async function ask(box, ...args) {
  return JSON.parse((await box.run(["ask", ...args, "--json"])).stdout);
}

export async function eventsOf(box, ...args) {
  const { stdout } = await box.run(["run", ...args, "--json"]);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
