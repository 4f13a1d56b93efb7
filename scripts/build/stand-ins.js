import { readFileSync } from "node:fs";
import { packageNameOf } from "./checkout.js";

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

export const standIns = {
  name: "stand-ins",
  setup(bundler) {
    const filter = new RegExp(`^(${STAND_INS.map(({ name }) => name).join("|")})$`);
    bundler.onResolve({ filter }, ({ path, importer }) => {
      const standIn = STAND_INS.find(({ library, name }) => name === path && packageNameOf(importer) === library);
      return standIn && { path, namespace: "stand-in", pluginData: standIn.code };
    });
    // For a default import, esbuild reads every property. On Windows, reading `title` ends Node if the console has none.
    bundler.onResolve({ filter: /^(node:)?process$/ }, ({ path, importer }) => {
      const isDefault = /^import [\w$]+ from ["'](node:)?process["']/m.test(readFileSync(importer, "utf8"));
      return isDefault ? { path, namespace: "stand-in", pluginData: "export default process;" } : undefined;
    });
    // Its compiler has written the values of these enums into the code. Building them too would take a read into a garbage collection.
    bundler.onLoad({ filter: /jsonc-parser[/\\]lib[/\\]esm[/\\](main|impl[/\\]scanner)\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace(
        /^\(function \((CharacterCodes|ScanError|SyntaxKind|ParseErrorCode)\)/gm,
        "/* @__PURE__ */ $&",
      ),
    }));
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, ({ pluginData }) => ({ contents: pluginData }));
  },
};
