// It needs nothing from node_modules, so that CI can run it beside `npm ci`.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderOf, isInstalled, NODE_20, NODE_22, PACKAGES, programOf } from "./hosts/pinned.js";

installNode(NODE_20, "nodejs=20.19");
// pi needs it.
installNode(NODE_22, "nodejs>=22.19,<23");
for (const name of Object.keys(PACKAGES)) if (!isInstalled(name)) install(name);
for (const [name, { afterInstall, version }] of Object.entries(PACKAGES)) afterInstall?.(programOf(name), version);

function installNode(program, versions) {
  if (existsSync(program)) return;
  const args = ["create", "--yes", "--quiet", "--prefix", join(program, "..", ".."), "--override-channels"];
  const { error, status } = spawnSync("micromamba", [...args, "-c", "conda-forge", versions], { stdio: "inherit" });
  if (error) throw new Error("Other Nodes come from conda-forge. Put micromamba on PATH, then run this again.");
  if (status !== 0) throw new Error(`micromamba did not install ${versions}.`);
}

function install(name) {
  const pinned = PACKAGES[name];
  const folder = folderOf(name);
  const manifest = { private: true, dependencies: { [pinned.package]: pinned.version } };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
  const flags = [
    "--no-audit",
    "--no-fund",
    "--no-package-lock",
    "--loglevel=error",
    `--ignore-scripts=${!pinned.needsScripts}`,
  ];
  spawnSync("npm", ["install", "--prefix", folder, ...flags], { stdio: "inherit" });
  if (!isInstalled(name)) throw new Error(`npm did not install ${pinned.package}@${pinned.version}.`);
}
