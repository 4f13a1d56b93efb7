// Bundles src/ for Node. All is CommonJS, since an ES module as the entry costs a quarter more to start.
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { assignBundles, runAtOnce, STATELESS_PACKAGES } from "./bundles.js";
import { inputsOf, MANIFEST, packageNameOf, ROOT } from "./checkout.js";
import { inkPlugin } from "./ink-plugin.js";
import { Links } from "./links.js";
import { readModules } from "./modules.js";
import { standIns } from "./stand-ins.js";

export const PROGRAM = "agentbridge.cjs";
/** The small files that Node itself loads. They load the bundles, but for the waiter, which has to stay small. */
const LOADERS = {
  agentbridge: "src/boot.ts",
  index: "src/library/boot.ts",
  "make-bytecode": "src/bytecode/make.ts",
  waiter: "src/delivery/waiting/waiter.ts",
};
const [MAIN, LIBRARY] = ["src/main.ts", "src/library/index.ts"];

const OPTIONS = {
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  target: "node20.19",
  format: "cjs",
  minify: true,
  legalComments: "none",
};

/** Returns the names of the bundles, and the files that were read for them. */
export async function buildProgram(folder) {
  const modules = await readModules([MAIN, LIBRARY]);
  const bundleOf = assignBundles(modules);
  const links = new Links(modules, bundleOf, [MAIN, LIBRARY], runAtOnce(modules));
  const bundles = await Promise.all([...new Set(bundleOf.values())].map((name) => bundle(name, links, folder)));
  refuseCopies(bundles);

  const digest = bundles.reduce((hash, { code }) => hash.update(code), createHash("sha256"));
  const BUILD = digest.digest("hex").slice(0, 12);
  mkdirSync(join(folder, "maps"));
  for (const { file, code, map } of bundles) {
    // By its last line src/bytecode/load.ts knows a bundle of its own build.
    writeFileSync(join(folder, file), `${code}//${BUILD}`);
    // Only src/faults/stack.ts reads the maps.
    writeFileSync(join(folder, "maps", `${file}.map.gz`), gzipSync(map, { level: 3 }));
  }
  const BUNDLES = bundles.map(({ file }) => file);
  const define = constants({
    BUILD,
    BUNDLES,
    MAIN_MODULE: links.addressOf(MAIN),
    LIBRARY_MODULE: links.addressOf(LIBRARY),
  });
  await build({ ...OPTIONS, entryPoints: LOADERS, outdir: folder, outExtension: { ".js": ".cjs" }, define });
  return { bundles: BUNDLES, inputs: bundles.flatMap(({ read }) => read) };
}

async function bundle(name, links, folder) {
  const file = `${name}.js`;
  const { outputFiles, metafile } = await build({
    ...OPTIONS,
    stdin: { contents: links.entryOf(name), resolveDir: ROOT },
    outfile: join(folder, file),
    write: false,
    metafile: true,
    // A bundle is one function, which src/bytecode/load.ts calls.
    banner: { js: '(function (module, require, __dirname) {"use strict";' },
    footer: { js: "})" },
    sourcemap: "external",
    sourcesContent: false,
    // Escaping a character afterwards moves the rest of its line away from where the map has it.
    lineLimit: 1000,
    // jsonc-parser's CommonJS build loads its parts in a way that no bundler can follow.
    mainFields: ["module", "main"],
    // `open` finds its helper program relative to its own files.
    external: Object.keys(MANIFEST.dependencies),
    supported: { "dynamic-import": false },
    define: constants({ VERSION: MANIFEST.version }),
    plugins: [links.pluginFor(name), standIns, ...(name === "tui" ? [inkPlugin] : [])],
  });
  const [map, code] = [".map", ".js"].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);
  return { file, code: escapeNonAscii(code), map, inputs: inputsOf(metafile), read: Object.keys(metafile.inputs) };
}

/** A file in two bundles would have its state and its classes twice in one process. */
export function refuseCopies(bundles) {
  const mayHaveState = (path) => /^src|node_modules/.test(path) && !STATELESS_PACKAGES.includes(packageNameOf(path));
  const firstIn = new Map();
  const copies = new Set();
  for (const { file, inputs } of bundles) {
    for (const input of inputs.filter(mayHaveState)) {
      if (firstIn.has(input)) copies.add(`${packageNameOf(input) ?? input} is in ${firstIn.get(input)} and ${file}.`);
      firstIn.set(input, file);
    }
  }
  if (copies.size === 0) return;
  const advice = "Import it from one module only, or add it to STATELESS_PACKAGES in scripts/build/bundles.js.";
  throw new Error([...copies, advice].join("\n"));
}

function constants(values) {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, JSON.stringify(value)]));
}

/** Bundles are read as Latin-1, which is quicker, and esbuild leaves regular expressions as they are written. */
function escapeNonAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
