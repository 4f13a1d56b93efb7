#!/usr/bin/env node
// Stands in for an agent, a workflow's command or the desktop's notifier. It tells the soak how it was started, and
// then does as it is told: see stand-ins.js.
const { spawnSync } = require("node:child_process");
const { readFileSync, writeSync } = require("node:fs");
const { connect } = require("node:net");
const { basename, join } = require("node:path");
const { createInterface } = require("node:readline");

const { pid, ppid, env, argv } = process;
const program = basename(argv[1]);
const prompt = program === "stand-in" ? readFileSync(0, "utf8") : "";
const socket = connect(join(__dirname, "..", "stand-ins.sock"));
const say = (message) => socket.write(`${JSON.stringify(message)}\n`);

say({ program, args: argv.slice(2), prompt, pid, ppid, env, cwd: process.cwd() });
createInterface({ input: socket }).on("line", (line) => {
  const { args, exit } = JSON.parse(line);
  if (!args) {
    writeSync(1, "That is all.\n");
    process.exit(exit);
  }
  // The command holds the socket too, so that the soak sees this run end only once that has.
  const { signal, stdout, stderr } = spawnSync("agentbridge", args, {
    stdio: ["ignore", "pipe", "pipe", socket._handle.fd],
    encoding: "utf8",
  });
  say({ signal, stdout, stderr });
});
