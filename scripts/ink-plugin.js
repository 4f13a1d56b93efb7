// ink awaits two things as it loads, which only an ES module may do. Without them it is a bundle like any other, with
// stored bytecode. One is its developer tools; the other is its layout engine, which src/tui/layout-engine.ts loads.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ENGINE = fileURLToPath(new URL("../src/tui/layout-engine.ts", import.meta.url));

const CONSTANTS = [
  { filter: /[/\\]ink[/\\]build[/\\]reconciler\.js$/, expression: "isDev()", value: "false" },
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
    for (const { filter, expression, value } of CONSTANTS) {
      bundler.onLoad({ filter }, ({ path }) => ({
        contents: readFileSync(path, "utf8").replaceAll(expression, value),
      }));
    }
  },
};
