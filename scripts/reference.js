// Writes docs/reference.md from the tables of verbs.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { runInThisContext } from "node:vm";
import { buildSync } from "esbuild";

const entryPoints = [fileURLToPath(new URL("reference/page.js", import.meta.url))];
const options = { bundle: true, platform: "node", packages: "external", write: false, logLevel: "error" };
const [bundle] = buildSync({ entryPoints, ...options }).outputFiles;
const page = { exports: {} };
runInThisContext(`(module, require) => {${bundle.text}\n}`)(page, createRequire(import.meta.url));
writeFileSync(new URL("../docs/reference.md", import.meta.url), page.exports.referencePage());
