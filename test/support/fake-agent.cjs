// Stands in for an agent's program. It records how it was started, then follows the script that a test wrote for it.
const { spawn, spawnSync } = require("node:child_process");
const { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { print, readPrompt } = require("./host-input.cjs");

const { FAKE_AGENTS: folder, AGENTBRIDGE_AGENT: name, AGENTBRIDGE_SESSION: run } = process.env;
const record = (file, entry) => appendFileSync(join(folder, file), `${JSON.stringify({ name, run, ...entry })}\n`);
const read = (path) => (existsSync(path) ? readFileSync(path, "utf8") : "");

if (process.argv[2] === "queue") {
  record("queued.jsonl", { args: process.argv.slice(2), env: process.env });
  const complaint = read(join(folder, "queue.fails"));
  writeSync(2, complaint);
  process.exit(complaint ? 1 : 0);
}
const { scripts, ignoresStdin } = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));

function waitUntil(check) {
  while (!check()) {
    if (!existsSync(folder)) process.exit(1);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
  }
}

function waitForJournal(...words) {
  const lines = () => read(join(process.env.AGENTBRIDGE_HOME, "activity.jsonl")).split("\n");
  waitUntil(() => lines().some((line) => words.every((word) => line.includes(word))));
}

function bridge(command) {
  const { status, stdout, stderr } = spawnSync("agentbridge", command.split(" "), { encoding: "utf8" });
  record("commands.jsonl", { command, code: status, stdout, stderr });
}

const STEPS = {
  say: (text) => writeFileSync(1, `${text}\n`),
  complain: (text) => writeSync(2, `${text}\n`),
  replay(stream) {
    const lines = read(join(__dirname, "streams", `${stream}.jsonl`));
    for (const line of lines.trim().split("\n")) print(JSON.parse(line));
    waitForJournal("run.identified", `"${run}"`);
  },
  gate(gate) {
    record("gates.jsonl", { gate });
    waitUntil(() => existsSync(join(folder, `${gate}.open`)));
  },
  ignore: (signal) => process.on(signal, () => {}),
  grandchild() {
    const script = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000)';
    spawn(process.execPath, ["-e", script], { stdio: "inherit" }).unref();
  },
  /** One that leaves the process group, and whose parent is gone at once. */
  daemon() {
    const start =
      'require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: true, stdio: "ignore" }).unref()';
    spawnSync(process.execPath, ["-e", start]);
  },
  write: (file) => appendFileSync(file, `${name}\n`),
  exit: (code) => process.exit(code),
};

const earlier = read(join(folder, "launches.jsonl")).split(`{"name":"${name}"`).length - 1;
const input = ignoresStdin ? { stdin: "" } : readPrompt();
// A real agent takes seconds to act, so the record of its start always comes first.
waitForJournal("run.launched", `"${run}"`);
record("launches.jsonl", {
  pid: process.pid,
  courier: process.ppid,
  args: process.argv.slice(2),
  cwd: process.cwd(),
  env: process.env,
  ...input,
});

for (const step of scripts[earlier] ?? scripts.at(-1) ?? []) {
  if (typeof step === "string") bridge(step);
  else for (const [verb, value] of Object.entries(step)) STEPS[verb](value);
}
