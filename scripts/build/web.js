// Bundles the dashboard for a browser: index.html and its assets, side by side in one folder.
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { inputsOf, ROOT } from "./checkout.js";

/** Returns the files that went into it, from the checkout's root, so that their licences can be listed. */
export async function buildWeb(outdir) {
  const source = (file) => join(ROOT, "src", "web", file);
  const common = {
    absWorkingDir: ROOT,
    outdir,
    entryNames: "[name]",
    assetNames: "[name]",
    loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
    bundle: true,
    // The first with `light-dark()`, which the themes are made of.
    target: ["chrome123", "firefox120", "safari17.5"],
    minify: true,
    legalComments: "none",
    metafile: true,
  };
  const page = ["index.html", "icon.svg", "main.tsx", "styles/style.css"].map(source);
  const builds = await Promise.all([
    build({ ...common, entryPoints: page, splitting: true, format: "esm" }),
    // Without the condition, one of its packages would look for a document.
    build({ ...common, entryPoints: [source("review/lines/highlighter.ts")], conditions: ["worker"] }),
  ]);
  announceChunks(join(outdir, "index.html"), builds[0].metafile);
  return builds.flatMap(({ metafile }) => inputsOf(metafile));
}

/** A browser would otherwise ask for what main.js imports only once it has parsed that. */
function announceChunks(page, { outputs }) {
  const { imports } = Object.values(outputs).find(({ entryPoint }) => entryPoint?.endsWith("main.tsx"));
  const links = imports
    .filter(({ kind }) => kind === "import-statement")
    .map(({ path }) => `<link rel="modulepreload" href="${basename(path)}">`);
  writeFileSync(page, readFileSync(page, "utf8").replace("</head>", `${links.join("")}</head>`));
}
