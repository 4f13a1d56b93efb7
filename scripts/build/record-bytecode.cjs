// Loaded before the program by bytecode.js. It adds what V8 compiles in this run to the file that the variables name.
const childProcess = require("node:child_process");
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const vm = require("node:vm");

const { BYTECODE_FOLDER, BYTECODE_SUFFIX } = process.env;

// The rehearsal runs its own courier, which is recorded.
const { spawn } = childProcess;
childProcess.spawn = (program, args, options) =>
  spawn(program, args?.[1] === "courier" ? ["--version"] : args, options);

vm.Script = class extends vm.Script {
  constructor(source, { filename }) {
    const path = join(BYTECODE_FOLDER, `${basename(filename)}${BYTECODE_SUFFIX}.cache`);
    super(source, { filename, cachedData: existsSync(path) ? readFileSync(path) : undefined });
    process.on("exit", () => writeFileSync(path, this.createCachedData()));
  }
};
