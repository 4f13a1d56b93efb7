// Runs the built program again and again, one command at a time. Its modules stay loaded, as in a server. Every command
// gets its own variables and folder, and streams that are kept in memory. reuse.js starts it.
const childProcess = require("node:child_process");
const { EventEmitter } = require("node:events");
const fs = require("node:fs");
const { dirname } = require("node:path");
const { Readable, Writable } = require("node:stream");
const vm = require("node:vm");

/** About as long as a courier's own process takes to start, so that it is no further ahead of the next command. */
const COURIER_START_MS = 100;
/** Between commands, nothing may find the real home folder. */
const NO_HOME = { HOME: "/dev/null" };

const [node, , program] = process.argv;
const { exit } = process;
const { now } = Date;
const { setTimeout } = globalThis;
/** What the command at work has printed and started. */
let current;

function remembering(make, keyOf) {
  const known = new Map();
  return (...args) => {
    const key = keyOf(...args);
    if (!key) return make(...args);
    if (!known.has(key)) known.set(key, make(...args));
    return known.get(key);
  };
}

/** A bundle's script that runs once, and gives the same modules from then on. */
function runningOnce(script) {
  const first = {};
  const open = (module, ...rest) => {
    if (!first.exports) script.runInThisContext()(first, ...rest);
    module.exports = first.exports;
  };
  return { runInThisContext: () => open };
}

const isBuilt = (path) => typeof path === "string" && path.startsWith(`${dirname(program)}/`);
const bundle = remembering(
  (Script, args) => runningOnce(new Script(...args)),
  (_, [, { filename }]) => filename,
);
vm.Script = new Proxy(vm.Script, {
  construct: (Script, args) => (isBuilt(args[1]?.filename) ? bundle(Script, args) : new Script(...args)),
});

// The program remembers some things for each environment, and here that is one object for all commands.
globalThis.WeakMap = class extends WeakMap {
  set(key, value) {
    if (key === process.env) current?.cleanUps.push(() => this.delete(key));
    return super.set(key, value);
  }
};

const { writeSync } = fs;
fs.writeSync = (fd, data, ...rest) => {
  if (fd !== 1 && fd !== 2) return writeSync(fd, data, ...rest);
  current?.output[fd].push(Buffer.from(data));
  return Buffer.byteLength(data);
};

fs.write = new Proxy(fs.write, {
  apply: (write, _, [fd, data, ...rest]) =>
    fd === 1 ? rest.at(-1)(null, fs.writeSync(fd, data), data) : write(fd, data, ...rest),
});

function setStream(name, stream) {
  Object.defineProperty(process, name, { value: stream, configurable: true });
}

for (const [name, fd] of Object.entries({ stdout: 1, stderr: 2 }))
  setStream(name, new Writable({ write: (chunk, _, done) => done(void fs.writeSync(fd, chunk)) }));

for (const name of ["setTimeout", "setInterval"]) {
  const start = globalThis[name];
  globalThis[name] = (callback, ms, ...rest) => {
    const timer = start(callback, ms, ...rest);
    current?.timers.set(timer, ms);
    return timer;
  };
}

const { spawn } = childProcess;
childProcess.spawn = (file, args, options) => {
  if (current?.sharesCouriers && args?.[0] === program && args[1] === "courier")
    return handOver(args.slice(1), options);
  const child = spawn(file, args, options);
  // An exit would close the pipes, which is what a lifeline waits for.
  current?.cleanUps.push(() => child.stdin?.destroy());
  return child;
};

/** Has the test's process give a courier to another of these. */
function handOver(args, { cwd, env }) {
  const { couriers } = current;
  couriers.push(Object.assign(new EventEmitter(), { pid: 0, unref() {} }));
  process.send({ courier: { args, cwd, env: { ...env }, isDetached: true, sharesCouriers: true } });
  return couriers.at(-1);
}

Date.now = () => now() + Number(process.env.CLOCK_SHIFT_MS ?? 0);

function setVariables(env) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}

const listeners = () => process.eventNames().flatMap((name) => process.rawListeners(name).map((one) => [name, one]));
const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

async function begin({ args, cwd, env, input, isDetached, sharesCouriers }) {
  const own = { listeners: listeners().map(([, one]) => one), resources: process.getActiveResourcesInfo().length };
  current = { own, sharesCouriers, output: { 1: [], 2: [] }, timers: new Map(), cleanUps: [], couriers: [] };
  // A courier's test may have ended since it was asked for.
  if (isDetached && !fs.existsSync(cwd)) return end(0);
  process.chdir(cwd);
  process.send("begun");
  if (isDetached) await new Promise((resolve) => setTimeout(resolve, COURIER_START_MS));
  if (current.isStopped) return end(0);
  setVariables(env);
  setStream("stdin", Readable.from(input.length > 0 ? [Buffer.from(input)] : [], { objectMode: false }));
  process.argv = [node, program, ...args];
  delete require.cache[program];
  module.children.length = 0;
  require(program);
}

/** A module adds its listener only once, as it is loaded. */
const onExit = new Set();

process.exit = (code = process.exitCode ?? 0) => {
  for (const listener of process.listeners("exit")) onExit.add(listener);
  for (const listener of onExit) listener(code);
  process.exitCode = undefined;
  void end(code);
};

async function end(code) {
  const { own, output, timers, cleanUps, couriers } = current;
  const [stdout, stderr] = [1, 2].map((fd) => Buffer.concat(output[fd]).toString());
  // A module waits this long to forget something, such as a fault that it has logged.
  const remembers = [...timers].some(([timer, ms]) => ms >= 60_000 && !timer._destroyed && !timer.hasRef());
  for (const timer of timers.keys()) clearTimeout(timer);
  for (const [name, one] of listeners()) if (!own.listeners.includes(one)) process.off(name, one);
  for (const cleanUp of cleanUps) cleanUp();
  setVariables(NO_HOME);
  // A test finds its processes by their folder, and must never find none while a courier is on its way.
  while (couriers.length > 0) await new Promise((resolve) => couriers[0].once("begun", resolve));
  process.chdir("/");
  // What has just been closed takes two turns to go.
  await nextTurn().then(nextTurn);
  // Work that an exit would have cut short must not go on under the next command.
  const isSpent = remembers || process.getActiveResourcesInfo().length > own.resources;
  current = undefined;
  process.send({ result: { code, signal: null, stdout, stderr }, isSpent });
}

process.on("disconnect", () => exit());
process.on("message", (message) => {
  if (message === "courier") return void current.couriers.shift().emit("begun");
  if (message !== "stop") return void begin(message);
  if (current) current.isStopped = true;
  process.emit("SIGTERM", "SIGTERM");
});
