// Runs the built program again and again, one command at a time, and so saves starting Node for each. Every command
// gets new modules, its own variables and folder, and streams that are kept in memory. reuse.js starts it.
const fs = require("node:fs");
const { dirname } = require("node:path");
const { Readable, Writable } = require("node:stream");
const vm = require("node:vm");

const [node, , program] = process.argv;
const { exit } = process;
const { now } = Date;
const timers = new Set();
let output;

function remembering(make, keyOf) {
  const known = new Map();
  return (...args) => {
    const key = keyOf(...args);
    if (!key) return make(...args);
    if (!known.has(key)) known.set(key, make(...args));
    return known.get(key);
  };
}

// Only the compiled code is shared between commands. Running it again makes all of its state anew.
const isBuilt = (path) => typeof path === "string" && path.startsWith(`${dirname(program)}/`);
const compile = remembering(
  (Script, args) => new Script(...args),
  (_, [, options]) => isBuilt(options?.filename) && options.filename,
);
vm.Script = new Proxy(vm.Script, { construct: compile });
fs.readFileSync = remembering(fs.readFileSync, (path, encoding) => isBuilt(path) && `${path} ${encoding}`);

const { writeSync } = fs;
fs.writeSync = (fd, data, ...rest) => {
  if (fd !== 1 && fd !== 2) return writeSync(fd, data, ...rest);
  output[fd].push(Buffer.from(data));
  return Buffer.byteLength(data);
};

function setStream(name, stream) {
  Object.defineProperty(process, name, { value: stream, configurable: true });
}

for (const [name, fd] of Object.entries({ stdout: 1, stderr: 2 }))
  setStream(name, new Writable({ write: (chunk, _, done) => done(void fs.writeSync(fd, chunk)) }));

for (const name of ["setTimeout", "setInterval"]) {
  const start = globalThis[name];
  globalThis[name] = (...args) => {
    const timer = start(...args);
    timers.add(timer);
    return timer;
  };
}

Date.now = () => now() + Number(process.env.CLOCK_SHIFT_MS ?? 0);

function setVariables(env) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}

const listeners = () => process.eventNames().flatMap((name) => process.rawListeners(name).map((one) => [name, one]));

process.on("disconnect", () => exit());
process.on("message", ({ args, cwd, env, input }) => {
  process.send("begun");
  const [ownListeners, ownResources] = [listeners().map(([, one]) => one), process.getActiveResourcesInfo().length];
  output = { 1: [], 2: [] };
  process.chdir(cwd);
  setVariables(env);
  setStream("stdin", Readable.from(input.length > 0 ? [Buffer.from(input)] : [], { objectMode: false }));
  process.argv = [node, program, ...args];

  process.exit = (code = process.exitCode ?? 0) => {
    process.emit("exit", code);
    process.exitCode = undefined;
    for (const [name, one] of listeners()) if (!ownListeners.includes(one)) process.off(name, one);
    for (const timer of timers) clearTimeout(timer);
    timers.clear();
    setVariables({});
    // A test finds its processes by their folder.
    process.chdir("/");
    // Work that an exit would have cut short must not go on under the next command.
    const isSpent = process.getActiveResourcesInfo().length > ownResources;
    const [stdout, stderr] = [1, 2].map((fd) => Buffer.concat(output[fd]).toString());
    process.send({ result: { code, signal: null, stdout, stderr }, isSpent }, () => isSpent && exit());
  };
  delete require.cache[program];
  module.children.length = 0;
  require(program);
});
