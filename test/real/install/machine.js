import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base } from "../../support/fixtures.js";
import { isBrief } from "../brief.js";
import { copyOfCheckout, withSharedTarball } from "./checkouts.js";
import { link, wayToRegistry } from "./programs.js";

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
    // In CI only the upgrade builds.
    if (isBrief) withSharedTarball(checkout);
    execFileSync("chmod", ["-R", "a-w", checkout]);
    if (process.getuid() === 0) box.giveTo(NOBODY);
    rmSync(join(box.bin, "agentbridge"));
    link(box, "npm", "sh");
    const home = box.folder("Jo O'Neil");
    Object.assign(box.env, {
      HOME: home,
      AGENTBRIDGE_HOME: join(home, ".agentbridge"),
      TMPDIR: box.folder("tmp dir"),
      ...wayToRegistry(),
      npm_config_cache: npmCache,
    });
    const whileWritable = (change) => {
      execFileSync("chmod", ["-R", "u+w", checkout]);
      change();
    };
    await use({ checkout, home, bin: join(home, ".local", "bin"), whileWritable });
    if (existsSync(checkout)) whileWritable(() => {});
  },
});
