// An agent for the tests of landing. Its prompt names a job, and it does that job's next round.
const { execFileSync, spawnSync } = require("node:child_process");
const { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");

const folder = process.argv[2];
const prompt = readFileSync(0, "utf8");
const name = /job-(\w+)/.exec(prompt)[1];
const log = join(folder, `${name}.rounds`);
const round = existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0;
const rounds = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
const bridge = (...args) => spawnSync("agentbridge", args, { encoding: "utf8" });
const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : undefined);
const id = /\bclaim (\d+)/.exec(prompt)?.[1];

const tools = {
  ...{ bridge, read, prompt, id, require, env: process.env },
  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  },
  replace: (path, from, to) => writeFileSync(path, read(path).replace(from, to)),
  git: (...args) => execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@b.c", ...args], { encoding: "utf8" }),
  gate(gate) {
    appendFileSync(join(folder, "gates.jsonl"), `${JSON.stringify({ gate })}\n`);
    while (!existsSync(join(folder, `${gate}.open`)) && existsSync(folder))
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
  },
};

if (id) bridge("claim", id);
const saw = new Function(`return ${rounds[round] ?? rounds.at(-1)}`)()(tools);
appendFileSync(log, `${JSON.stringify({ prompt, cwd: process.cwd(), saw })}\n`);
if (id) bridge("done", id, "--result", `Did ${name}.`);
else console.log(`Did ${name}.`);
