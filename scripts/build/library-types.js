// The package's public types, which src/library/types.ts writes from the verbs.
import { join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "./checkout.js";

/** The verbs are data, and their code is not needed. */
const withoutCode = {
  name: "without code",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined));
  },
};

export async function libraryTypes() {
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, "src", "library", "types.ts")],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    plugins: [withoutCode],
  });
  const writer = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  return writer.libraryTypes();
}
