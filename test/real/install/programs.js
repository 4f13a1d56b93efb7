import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { CHECKOUT } from "../../support/scratch.js";

export const POWERSHELL_FOLDER = join(CHECKOUT, ".hosts", "powershell");
export const PWSH = join(POWERSHELL_FOLDER, "powershell", "pwsh");

/** Puts these programs of the machine on the scratch machine's PATH. One that is missing fails the test. */
export function link(box, ...names) {
  for (const name of names) {
    const path = which.sync(name, { nothrow: true });
    if (!path) throw new Error(`This test needs ${name}. On Debian, .ci/run installs it.`);
    if (!existsSync(join(box.bin, name))) symlinkSync(path, join(box.bin, name));
  }
}
