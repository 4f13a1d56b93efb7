import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { node, npm } from "./run.js";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const BUILD_INPUTS = "package.json package-lock.json tsconfig.json README.md LICENSE scripts src tools".split(" ");

/** Builds and packs a copy of the checkout in `folder`, and returns the name of the tarball there. */
export function buildPackage(folder) {
  const { name, version, files } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
  mkdirSync(folder);
  for (const entry of [...BUILD_INPUTS, ...files]) {
    if (entry !== "dist") copy(join(CHECKOUT, entry), join(folder, entry));
  }
  npm(["ci", "--include=dev", "--include=optional", "--workspaces=false", "--prefer-offline"], { cwd: folder });
  node(["scripts/build.js"], { cwd: folder, failure: "The build failed. Nothing was installed." });
  npm(["pack"], { cwd: folder });
  return `${name}-${version}.tgz`;
}

/** `cpSync` would keep the modes of a read-only checkout, and the copy could then not be removed. */
function copy(from, to) {
  const stats = statSync(from);
  if (stats.isFile()) return writeFileSync(to, readFileSync(from), { mode: stats.mode | 0o200 });
  mkdirSync(to);
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name));
}
