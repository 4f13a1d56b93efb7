import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import spawn from "cross-spawn";
import { HOSTS, HOSTS_FOLDER, isInstalled } from "./hosts/pinned.js";

const hosts = Object.values(HOSTS);
if (!hosts.every(isInstalled)) install();

function install() {
  const dependencies = Object.fromEntries(hosts.map((host) => [host.package, host.version]));
  mkdirSync(HOSTS_FOLDER, { recursive: true });
  writeFileSync(join(HOSTS_FOLDER, "package.json"), JSON.stringify({ private: true, dependencies }, null, 2));
  spawn.sync("npm", ["install", "--prefix", HOSTS_FOLDER, "--no-audit", "--no-fund", "--no-package-lock"], {
    stdio: "inherit",
  });
  const missing = hosts.filter((host) => !isInstalled(host));
  if (missing.length > 0) throw new Error(`npm did not install ${missing.map((host) => host.package).join(" or ")}.`);
}
