// Loaded before the program by bytecode.js. It adds what V8 compiles in this run to the file that the variables name.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const vm = require("node:vm");

const { BYTECODE_FOLDER, BYTECODE_SUFFIX } = process.env;

vm.Script = class extends vm.Script {
  constructor(source, { filename }) {
    const path = join(BYTECODE_FOLDER, `${basename(filename)}${BYTECODE_SUFFIX}.cache`);
    super(source, { filename, cachedData: existsSync(path) ? readFileSync(path) : undefined });
    process.on("exit", () => writeFileSync(path, this.createCachedData()));
  }
};
