// It needs nothing from node_modules, so that CI can run it beside `npm ci`.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { POWERSHELL_FOLDER, PWSH } from "./hosts/pinned.js";

if (!existsSync(PWSH)) {
  const args = [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    POWERSHELL_FOLDER,
    "--override-channels",
    "-c",
    "conda-forge",
  ];
  const { error, status } = spawnSync("micromamba", [...args, "powershell=7"], { stdio: "inherit" });
  if (error) throw new Error("PowerShell comes from conda-forge. Put micromamba on PATH, then run this again.");
  if (status !== 0) throw new Error("micromamba did not install PowerShell.");
}
