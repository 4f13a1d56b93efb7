// Bundles src/ into dist/. Start-up time is mostly parsing, so the target of every dynamic import() becomes a file of
// its own, which only the commands that need it load. All are CommonJS: an ES module entry costs a quarter more.
import { createHash } from "node:crypto";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join, parse, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { buildWeb } from "./build-web.js";
import { storeBytecode } from "./bytecode.js";
import { inkPlugin } from "./ink-plugin.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const source = join(root, "src");
const staging = join(root, `dist.${process.pid}`);
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** What libraries load at start-up and we never use. Together they would add 15 ms or more to every write. */
const STAND_INS = [
  // Only for subcommands that are programs of their own.
  { library: "commander", name: "node:child_process", code: "module.exports = {};" },
  // It retries when file handles run out, but not for the synchronous calls that we make.
  { library: "proper-lockfile", name: "graceful-fs", code: lockFileSystem() },
  // Only for the asynchronous form of `which`.
  { library: "isexe", name: "node:fs/promises", code: "module.exports = {};" },
  // Tables of indentation for its formatter, which we never call.
  {
    library: "jsonc-parser",
    name: "./string-intern",
    code: "export let cachedSpaces, cachedBreakLinesWithSpaces, supportedEols;",
  },
  // A lock left by a signal goes stale by itself.
  { library: "proper-lockfile", name: "signal-exit", code: 'module.exports = (run) => process.once("exit", run);' },
];

function lockFileSystem() {
  const calls = ["mkdir", "realpath", "stat", "rmdir", "utimes"].map((call) => `${call}Sync`).join(", ");
  return `const { ${calls} } = require("node:fs"); module.exports = { ${calls} };`;
}

const PROGRAM = "agentbridge.cjs";
const LIBRARY = "index.cjs";
const chunks = new Map([
  [join(source, "boot.ts"), PROGRAM],
  [join(source, "bytecode", "make.ts"), "make-bytecode.cjs"],
  [join(source, "main.ts"), "main.js"],
  [join(source, "library", "boot.ts"), LIBRARY],
  [join(source, "library", "index.ts"), "library.js"],
]);
/** Every bundle but the .cjs files is one function, which src/load.ts calls. */
const AS_FUNCTION = {
  banner: { js: '(function (module, exports, require, __dirname) {"use strict";' },
  footer: { js: "})" },
};
const bundled = new Set();

/** The bundles of everyday commands, and what nearly all of those load. A bundle more would cost each half a millisecond. */
const EVERYDAY = ["cli-run.js", "hook-run.js"];
const BUILT_IN = [join(source, "settings", "parse-config.ts"), join(source, "system", "lock.ts")];

const plugin = (builtIn) => ({
  name: "chunks and stand-ins",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, path, importer, resolveDir }) => {
      if (kind === "dynamic-import" && importer.startsWith(source) && path.startsWith(".")) {
        const entry = join(resolveDir, path);
        if (builtIn.includes(entry)) return undefined;
        chunks.set(entry, relative(source, entry).replace(/[/\\]/g, "-").replace(/ts$/, "js"));
        return { path: `./${chunks.get(entry)}`, external: true };
      }
      // For a large library that a synchronous caller seldom needs.
      if (kind === "require-call" && importer.startsWith(source) && path.startsWith("@")) {
        const file = `${path.slice(1).replace("/", "-")}.js`;
        chunks.set(fileURLToPath(import.meta.resolve(path)), file);
        return { path: `./${file}`, external: true };
      }
      const standIn = STAND_INS.find(({ library, name }) => name === path && libraryOf(importer) === library);
      return standIn && { path, namespace: "stand-in", pluginData: standIn.code };
    });
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, ({ pluginData }) => ({ contents: pluginData }));
  },
});

function libraryOf(path) {
  return /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path.replaceAll("\\", "/"))?.[1];
}

/** One call parses each source file once, however many of these bundles contain it. */
async function bundle(batch, { isEntry, define, builtIn = [] }) {
  if (batch.length === 0) return;
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: batch.map(([entry, file]) => ({ in: entry, out: parse(file).name })),
    outdir: staging,
    outExtension: { ".js": isEntry ? ".cjs" : ".js" },
    bundle: true,
    platform: "node",
    target: "node20.19",
    format: "cjs",
    minify: true,
    metafile: true,
    legalComments: "none",
    sourcemap: !isEntry && "external",
    sourcesContent: false,
    // Escaping a character afterwards moves the rest of its line away from where the map has it.
    lineLimit: 1000,
    // jsonc-parser's CommonJS build loads its parts in a way that no bundler can follow.
    mainFields: ["module", "main"],
    // node-notifier finds its helper programs relative to its own files.
    external: Object.keys(manifest.dependencies),
    supported: { "dynamic-import": false },
    define: { VERSION: JSON.stringify(manifest.version), ...define },
    plugins: [plugin(builtIn), inkPlugin],
    ...(!isEntry && AS_FUNCTION),
  });
  for (const [, file] of batch) {
    escapeNonAscii(join(staging, file));
    if (!isEntry) packMap(file);
  }
  for (const input of Object.keys(metafile.inputs)) if (libraryOf(input)) bundled.add(folderOf(input));
}

const entries = [...chunks].filter(([, file]) => file.endsWith(".cjs"));
mkdirSync(join(staging, "maps"), { recursive: true });
// Each batch may find more chunks.
for (const built = new Map(entries); built.size < chunks.size; ) {
  const batch = [...chunks].filter(([entry]) => !built.has(entry));
  const isEveryday = ([, file]) => EVERYDAY.includes(file);
  await bundle(batch.filter(isEveryday), { isEntry: false, builtIn: BUILT_IN });
  await bundle(
    batch.filter((chunk) => !isEveryday(chunk)),
    { isEntry: false },
  );
  for (const [entry, file] of batch) built.set(entry, file);
}
const names = [...chunks.values()].filter((file) => file.endsWith(".js")).sort();
const digest = names.reduce((hash, file) => hash.update(readFileSync(join(staging, file))), createHash("sha256"));
const define = { BUILD: JSON.stringify(digest.digest("hex").slice(0, 12)) };
await bundle(entries, { isEntry: true, define });
for (const input of await buildWeb(join(staging, "web"))) if (libraryOf(input)) bundled.add(folderOf(input));
storeBytecode(join(staging, PROGRAM), names);
cpSync(join(source, "library", "api.d.ts"), join(staging, "index.d.cts"));

/** Bundles are read as Latin-1, which is quicker, and esbuild leaves regular expressions as they are written. */
function escapeNonAscii(path) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}

/** Only src/faults/stack.ts reads the maps. */
function packMap(file) {
  const path = join(staging, `${file}.map`);
  writeFileSync(join(staging, "maps", `${file}.map.gz`), gzipSync(readFileSync(path), { level: 3 }));
  rmSync(path);
}

function folderOf(input) {
  return /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)[0];
}

function licenceOf(folder) {
  const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
  const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), "utf8").trim() : ""}\n`;
}

writeFileSync(
  join(staging, "LICENSES.txt"),
  [...bundled]
    .sort()
    .map(licenceOf)
    .join(`\n${"-".repeat(80)}\n\n`),
);

// A woken agent gets this folder on its PATH if agentbridge is not installed there.
mkdirSync(join(staging, "bin"));
writeFileSync(join(staging, "bin/package.json"), '{ "type": "commonjs" }\n');
writeFileSync(join(staging, "bin/agentbridge"), '#!/usr/bin/env node\nrequire("../agentbridge.cjs");\n');
writeFileSync(join(staging, "bin/agentbridge.cmd"), '@node "%~dp0..\\agentbridge.cjs" %*\r\n');
for (const program of [PROGRAM, "bin/agentbridge"]) chmodSync(join(staging, program), 0o755);

// Hosts copy only the plugin's own folder.
cpSync(join(root, "templates/SKILL.md"), join(root, "plugin/skills/agentbridge/SKILL.md"));

rmSync(join(root, "dist"), { recursive: true, force: true });
renameSync(staging, join(root, "dist"));
