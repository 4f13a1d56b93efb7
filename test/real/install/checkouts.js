import { execFileSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { CHECKOUT } from "../../support/scratch.js";

/** The part of the installer that builds and packs. */
export const BUILDER = join("scripts", "install", "package.js");

/** Copies the checkout's files as they are now, but for those that git ignores. */
export function copyOfCheckout(folder) {
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = execFileSync("git", list, { cwd: CHECKOUT, encoding: "utf8" }).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(folder, file));
  }
  return folder;
}

/** Has the installer of this copy take the tarball of test/real/pack.js, in place of building one. */
export function withSharedTarball(checkout) {
  const builder = `import { execFileSync } from "node:child_process";
    import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
    import { gunzipSync } from "node:zlib";
    export function buildPackage(folder) {
      const tarball = ${JSON.stringify(process.env.TARBALL)};
      mkdirSync(folder);
      copyFileSync(tarball, folder + "/shared.tgz");
      const input = gunzipSync(readFileSync(tarball));
      execFileSync(${JSON.stringify(which.sync("tar"))}, ["-x", "--strip-components=1", "-C", folder], { input });
      return "shared.tgz";
    }`;
  writeFileSync(join(checkout, BUILDER), builder);
  return checkout;
}
