import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const SESSION = "e0b0374f-c021-47d7-b046-64a087865649";
const ANSWER = [
  { type: "system", subtype: "init", session_id: SESSION },
  { type: "result", result: "Done" },
];

/** Installs a `claude` that gives this version, or else none, and answers any run. Returns its path. */
export function installClaude(box, version, folder = box.bin) {
  const script = [
    "#!/bin/sh",
    `echo "$*" >>'${box.root}/claude-calls'`,
    `[ "$1" = --version ] && { echo '${version ? `${version} (Claude Code)` : "wrapper 1.0.0"}'; exit; }`,
    ...ANSWER.map((line) => `echo '${JSON.stringify(line)}'`),
  ];
  return box.write(join(folder, "claude"), `${script.join("\n")}\n`, 0o755);
}

/** The arguments of each start, as one line. */
export function callsOfClaude(box) {
  const file = join(box.root, "claude-calls");
  return existsSync(file) ? readFileSync(file, "utf8").match(/^-.*/gm) : [];
}
