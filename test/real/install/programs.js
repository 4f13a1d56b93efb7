import { execFileSync } from "node:child_process";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { copyOfCheckout, withSharedTarball } from "./checkouts.js";

let registry;

/** The variables that show npm this machine's way to its registry. */
export function wayToRegistry() {
  registry ??= execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim();
  return { npm_config_registry: registry, NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };
}

/** Puts these programs of the machine on the scratch machine's PATH. One that is missing fails the test. */
export function link(box, ...names) {
  for (const name of names) {
    const path = which.sync(name, { nothrow: true });
    if (!path) throw new Error(`This test needs ${name}. On Debian, .ci/run installs it.`);
    if (!existsSync(join(box.bin, name))) symlinkSync(path, join(box.bin, name));
  }
}

/** Runs the installer of a checkout, or else installs the shared tarball. From here on, the scratch machine has only the installed program. */
export async function install(box, { checkout, flags = ["--auto"] } = {}) {
  checkout ??= withSharedTarball(copyOfCheckout(box.folder("checkout")));
  link(box, "npm");
  rmSync(join(box.bin, "agentbridge"));
  const env = { ...wayToRegistry(), npm_config_cache: box.folder("npm-cache") };
  const { code, stdout, stderr } = await box.spawn(join(checkout, "install.sh"), flags, { env }).ended;
  if (code !== 0) throw new Error(`The installer exited with ${code}: ${stdout}${stderr}`);
  box.program = join(box.home, ".local", "bin", "agentbridge");
  symlinkSync(box.program, join(box.bin, "agentbridge"));
}
