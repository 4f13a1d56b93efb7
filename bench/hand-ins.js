import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { processesIn } from "../test/support/processes.js";
import { until } from "../test/support/scratch.js";
import { execute } from "./commands.js";

/** Milliseconds for a `claim` that reserves a file and a `done` that hands it in, in a new checkout of this many files. */
export async function handIns(box, files, rounds) {
  const name = `checkout-${files}`;
  const cwd = box.folder(name);
  const bin = box.folder(`${name}-bin`);
  symlinkSync("/usr/bin/git", join(bin, "git"));
  const env = { ...box.env, PATH: `${box.bin}:${bin}` };
  for (let index = 0; index < files; index++) box.write(`${name}/src/part${index % 50}/file${index}.ts`, `${index}\n`);
  const commit = [
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "-c",
    "gc.auto=0",
    "commit",
    "-qm",
    "A",
  ];
  for (const args of [["init", "-q"], ["add", "-A"], commit]) execFileSync("git", args, { cwd, env });

  const run = (line) => execute({ project: cwd, env }, [box.program, ...line.split(" ")]);
  // A courier reads the checkout after each of the two, and would take its time from the next command.
  const settled = () => until(() => processesIn(box.root).length === 0);
  const samples = { node: [], claim: [], done: [] };
  const file = "src/part0/file0.ts";
  for (let index = 0; index < rounds; index++) {
    samples.node.push(execute(box, ["-e", "0"]).value);
    const [, id] = /task (\d+)/.exec(run(`send --as claude --to pi --subject S --no-wake --files ${file}`).stdout);
    samples.claim.push(run(`claim ${id} --as pi`).value);
    await settled();
    box.write(join(name, file), `round ${index}\n`);
    samples.done.push(run(`done ${id} --as pi --no-wake`).value);
    await settled();
    const { stdout } = run(`show ${id}`);
    if (!stdout.includes(`Changed: "${file}"`)) throw new Error(`The task does not list the file: ${stdout}`);
  }
  return samples;
}
