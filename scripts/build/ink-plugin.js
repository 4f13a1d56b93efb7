// ink awaits two things as it loads, which only an ES module may do. Without them it is a bundle like any other, with
// stored bytecode. One is its developer tools; the other is its layout engine, which src/tui/parts/layout-engine.ts loads.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ENGINE = fileURLToPath(new URL("../../src/tui/parts/layout-engine.ts", import.meta.url));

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
  { filter: /[/\\]yoga-wasm-base64-esm\.js$/, expression: "import.meta.url", value: "undefined" },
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
    for (const rewrite of REWRITES) {
      const { filter, expression, value } = rewrite;
      bundler.onLoad({ filter }, ({ path }) => {
        const text = readFileSync(path, "utf8");
        if (text.includes(expression)) used.add(rewrite);
        return { contents: text.replaceAll(expression, value) };
      });
    }
    bundler.onEnd(() => ({
      errors: REWRITES.filter((rewrite) => !used.has(rewrite)).map(({ filter, expression }) => ({
        text: `No file that matches ${filter} has \`${expression}\`. Bring scripts/build/ink-plugin.js up to date.`,
      })),
    }));
  },
};
