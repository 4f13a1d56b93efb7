// The agent of staged-change.js. It takes the first round out of the list in its argument, and does that.
const { execFileSync } = require("node:child_process");
const { mkdirSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");

const [{ files, result }, ...later] = JSON.parse(readFileSync(process.argv[2], "utf8"));
writeFileSync(process.argv[2], JSON.stringify(later));
execFileSync("agentbridge", ["claim"]);
for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
execFileSync("agentbridge", ["done", "--result", result]);
