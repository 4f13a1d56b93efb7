// It needs nothing from node_modules, so that CI can run it beside `npm ci`.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTS, HOSTS_FOLDER, isInstalled, NODE_22, NODE_22_FOLDER } from "./hosts/pinned.js";

if (!existsSync(NODE_22)) installNode22();
for (const name of Object.keys(HOSTS)) if (!isInstalled(name)) install(name);

function installNode22() {
  const args = ["create", "--yes", "--quiet", "--prefix", NODE_22_FOLDER, "--override-channels", "-c", "conda-forge"];
  const { error, status } = spawnSync("micromamba", [...args, "nodejs>=22.19,<23"], { stdio: "inherit" });
  if (error)
    throw new Error("pi needs Node 22, which comes from conda-forge. Put micromamba on PATH, then run this again.");
  if (status !== 0) throw new Error("micromamba did not install Node 22.");
}

function install(name) {
  const host = HOSTS[name];
  const folder = join(HOSTS_FOLDER, name);
  const manifest = { private: true, dependencies: { [host.package]: host.version } };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  const flags = [
    "--no-audit",
    "--no-fund",
    "--no-package-lock",
    "--loglevel=error",
    `--ignore-scripts=${!host.needsScripts}`,
  ];
  spawnSync("npm", ["install", "--prefix", folder, ...flags], { stdio: "inherit" });
  if (!isInstalled(name)) throw new Error(`npm did not install ${host.package}@${host.version}.`);
}
