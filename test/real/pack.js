import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHECKOUT } from "../support/scratch.js";

/** Packs the checkout as it is built, once, for the tests that install the package but are not about building it. */
export default function setup() {
  const folder = mkdtempSync(join(tmpdir(), "agentbridge-pack-"));
  const args = ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder];
  process.env.TARBALL = join(folder, execFileSync("npm", args, { cwd: CHECKOUT, encoding: "utf8" }).trim());
  // Under root the installer runs as another user.
  for (const path of [folder, process.env.TARBALL]) chmodSync(path, 0o755);
  return () => rmSync(folder, { recursive: true });
}
