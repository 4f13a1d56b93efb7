// Loaded before the program by scripts/bytecode.js.
const { writeFileSync } = require("node:fs");
const vm = require("node:vm");

vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    process.on("exit", () => writeFileSync(`${options.filename}.cache`, this.createCachedData()));
  }
};
