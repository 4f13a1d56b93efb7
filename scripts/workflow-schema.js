// Writes templates/workflow.schema.json from src/workflows/spec.ts. Run `npm run format` afterwards.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const contents =
  'import * as z from "zod"; import { SPEC } from "../src/workflows/spec.ts"; export default z.toJSONSchema(SPEC);';
const resolveDir = fileURLToPath(new URL(".", import.meta.url));
const [bundle] = buildSync({ stdin: { contents, resolveDir }, bundle: true, format: "esm", write: false }).outputFiles;
const { default: schema } = await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);
writeFileSync(new URL("../templates/workflow.schema.json", import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
