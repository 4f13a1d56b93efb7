// Loaded before the program by scripts/bytecode.js, which names the folder to write to.
const { writeFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const vm = require("node:vm");

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const path = join(process.env.BYTECODE_FOLDER, `${basename(options.filename)}.cache`);
    process.on("exit", () => writeFileSync(path, this.createCachedData()));
  }
};
