// Runs the main tests of Claude Code and Codex on older releases of them. Further arguments go to vitest.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { CHECKOUT } from "../support/scratch.js";
import { OLD_RELEASES } from "./hosts/old-releases.js";

/** Each file, with a part of each title that is run. */
const TESTS = {
  "idle-terminals": ["between two idle terminals"],
  permissions: ["a read-only run of"],
  // The contract's other model is one that an older Codex does not know.
  "contract/claude": ["claude answers with every option", "continues a session", "plans without", "leaves no process"],
  "contract/codex": [],
  "ordinary-job": ["runs the tests unasked", "is kept from our", "writes elsewhere once", "no rule and no excluded"],
  handover: ["sends a task"],
  plugin: ["with the plugin alone, (claude|codex)"],
  attach: ["attach opens a run of (claude|codex)"],
  doctor: ["untrusted hooks are reported"],
  "repository-settings": ["Claude Code runs a repository's hooks", "Codex takes no server"],
  "claude-settings": ["has the login and the hooks", "managed settings", "PowerShell"],
};

const files = Object.keys(TESTS).map((name) => `test/real/${name}.test.js`);
const vitest = [join(CHECKOUT, "node_modules", "vitest", "vitest.mjs"), "run", "--project", "real", ...files];

for (const { claude, codex } of OLD_RELEASES) {
  console.log(`Claude Code ${claude} and Codex ${codex}`);
  const options = { cwd: CHECKOUT, stdio: "inherit", env: { ...process.env, PIN_CLAUDE: claude, PIN_CODEX: codex } };
  const passes = (...args) => spawnSync(process.execPath, args, options).status === 0;
  const titles = Object.values(TESTS).flat().join("|");
  if (!passes("test/real/install-hosts.js") || !passes(...vitest, "-t", titles, ...process.argv.slice(2)))
    process.exitCode = 1;
}
