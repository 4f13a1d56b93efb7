import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "../../support/fixtures.js";
import { CHECKOUT } from "../../support/scratch.js";
import { link } from "./programs.js";

const NOBODY = { uid: 65534, gid: 65534 };

/** `test`, with `machine`: a user other than root, who has Node, npm and a read-only checkout, but no agentbridge. */
export const test = base.extend({
  npmCache: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads the pattern to find a fixture's dependencies
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "agentbridge-npm-"));
      if (process.getuid() === 0) execFileSync("chown", [`${NOBODY.uid}`, folder]);
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "file" },
  ],

  machine: async ({ box, npmCache }, use) => {
    const checkout = copyOfCheckout(box.folder("my checkout"));
    execFileSync("chmod", ["-R", "a-w", checkout]);
    if (process.getuid() === 0) box.giveTo(NOBODY);
    rmSync(join(box.bin, "agentbridge"));
    link(box, "npm", "sh");
    const home = box.folder("Jo O'Neil");
    Object.assign(box.env, {
      HOME: home,
      AGENTBRIDGE_HOME: join(home, ".agentbridge"),
      TMPDIR: box.folder("tmp dir"),
      npm_config_registry: execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim(),
      npm_config_cache: npmCache,
      NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    });
    const whileWritable = (change) => {
      execFileSync("chmod", ["-R", "u+w", checkout]);
      change();
    };
    await use({ checkout, home, bin: join(home, ".local", "bin"), whileWritable });
    if (existsSync(checkout)) whileWritable(() => {});
  },
});

function copyOfCheckout(folder) {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = execFileSync("git", list, { cwd: CHECKOUT, encoding: "utf8" }).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(folder, file));
  }
  return folder;
}
