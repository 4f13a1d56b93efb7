// ink awaits two things as it loads, which only an ES module may do. Without them it is a bundle like any other, with
// stored bytecode. One is its developer tools; the other is its layout engine, which src/tui/parts/layout-engine.ts loads.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ENGINE = fileURLToPath(new URL("../../src/tui/parts/layout-engine.ts", import.meta.url));

const YOGA = /[/\\]yoga-wasm-base64-esm\.js$/;

const REWRITES = [
  { filter: /[/\\]ink[/\\]build[/\\]reconciler\.js$/, expression: "isDev()", value: "false" },
  // These keep every line that was ever drawn, and a board stays open for days.
  {
    filter: /[/\\]ink[/\\]build[/\\]measure-text\.js$/,
    expression: "cache.set(",
    value: "cache.size > 999 && cache.clear(), cache.set(",
  },
  { filter: /[/\\]ink[/\\]build[/\\]wrap-text\.js$/, expression: "cache[cacheKey] = wrappedText;", value: "" },
  // The WebAssembly is in that file itself, so it never has to find another.
  { filter: YOGA, expression: "import.meta.url", value: "undefined" },
  // It would decode that with `fetch`, which takes Node 20 ms to load.
  { filter: YOGA, expression: "typeof fetch", value: '"undefined"' },
  {
    filter: /[/\\]node_modules[/\\](react|react-reconciler|scheduler)[/\\][^/\\]+\.js$/,
    expression: "process.env.NODE_ENV",
    value: '"production"',
  },
];

export const inkPlugin = {
  name: "ink as CommonJS",
  setup(bundler) {
    bundler.onResolve({ filter: /^yoga-layout$/ }, () => ({ path: ENGINE }));
    const used = new Set();
    for (const filter of new Set(REWRITES.map(({ filter }) => filter))) {
      bundler.onLoad({ filter }, ({ path }) => {
        let contents = readFileSync(path, "utf8");
        for (const rewrite of REWRITES.filter((one) => one.filter === filter)) {
          if (contents.includes(rewrite.expression)) used.add(rewrite);
          contents = contents.replaceAll(rewrite.expression, rewrite.value);
        }
        return { contents };
      });
    }
    bundler.onEnd(() => ({
      errors: REWRITES.filter((rewrite) => !used.has(rewrite)).map(({ filter, expression }) => ({
        text: `No file that matches ${filter} has \`${expression}\`. Bring scripts/build/ink-plugin.js up to date.`,
      })),
    }));
  },
};
