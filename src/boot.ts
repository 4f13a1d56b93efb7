#!/usr/bin/env node
import { SUPPORTED_NODES } from "./base/node-versions.ts";
import { load } from "./bytecode/load.ts";
import type * as Main from "./main.ts";

if (typeof process.getBuiltinModule === "function") void (load(MAIN_MODULE) as typeof Main).main(process.argv.slice(2));
else {
  console.error(`agentbridge cannot run on Node ${process.versions.node}. Install ${SUPPORTED_NODES}.`);
  // A shell's code for a program that cannot be run. The scripts that setup writes look for it.
  process.exitCode = 126;
}
