import { existsSync } from "node:fs";
import spawn from "cross-spawn";
import { POWERSHELL_FOLDER, PWSH } from "./install/programs.js";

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
  const { error, status } = spawn.sync("micromamba", [...args, "powershell=7"], { stdio: "inherit" });
  if (error) throw new Error("PowerShell comes from conda-forge. Put micromamba on PATH, then run this again.");
  if (status !== 0) throw new Error("micromamba did not install PowerShell.");
}
