// Builds dist/. docs/speed.md says how the bundles and their bytecode work.
import { chmodSync, cpSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { storeBytecode } from "./build/bytecode.js";
import { ROOT } from "./build/checkout.js";
import { libraryTypes } from "./build/library-types.js";
import { licenceNotices } from "./build/licences.js";
import { buildProgram, PROGRAM } from "./build/program.js";
import { buildWeb } from "./build/web.js";

const staging = join(ROOT, `dist.${process.pid}`);
mkdirSync(staging);
process.on("exit", () => rmSync(staging, { recursive: true, force: true }));

const [program, webInputs] = await Promise.all([buildProgram(staging), buildWeb(join(staging, "web"))]);
writeFileSync(join(staging, "LICENSES.txt"), licenceNotices([...program.inputs, ...webInputs]));
storeBytecode(join(staging, PROGRAM), program.bundles);
writeFileSync(join(staging, "index.d.cts"), await libraryTypes());

// A woken agent gets this folder on its PATH if agentbridge is not installed there.
mkdirSync(join(staging, "bin"));
writeFileSync(join(staging, "bin/package.json"), '{ "type": "commonjs" }\n');
writeFileSync(join(staging, "bin/agentbridge"), '#!/usr/bin/env node\nrequire("../agentbridge.cjs");\n');
writeFileSync(join(staging, "bin/agentbridge.cmd"), '@node "%~dp0..\\agentbridge.cjs" %*\r\n');
for (const program of [PROGRAM, "bin/agentbridge"]) chmodSync(join(staging, program), 0o755);

// Hosts copy only the plugin's own folder.
cpSync(join(ROOT, "templates/SKILL.md"), join(ROOT, "plugin/skills/agentbridge/SKILL.md"));

rmSync(join(ROOT, "dist"), { recursive: true, force: true });
renameSync(staging, join(ROOT, "dist"));
