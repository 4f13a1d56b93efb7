// It needs nothing from node_modules, so that CI can run it beside `npm ci`.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { NODE_FOLDER } from "./programs.js";

if (!existsSync(join(NODE_FOLDER, "node.exe"))) {
  const args = ["create", "--yes", "--quiet", "--prefix", NODE_FOLDER, "--platform", "win-64", "--no-deps"];
  const source = ["--override-channels", "-c", "conda-forge", "nodejs=22"];
  const { error, status } = spawnSync("micromamba", [...args, ...source], { stdio: "inherit" });
  if (error) throw new Error("Node for Windows comes from conda-forge. Put micromamba on PATH, then run this again.");
  if (status !== 0) throw new Error("micromamba did not install Node for Windows.");
}
