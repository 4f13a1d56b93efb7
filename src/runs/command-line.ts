import { sessionMarkers } from "../hosts/registry.ts";
import type { Env } from "../settings/paths.ts";

export interface CommandLine {
  program: string;
  args: string[];
  cwd: string;
  env: Env;
  stdin: string;
}

export function withoutMarkers(env: Env): Env {
  const inherited = { ...env };
  for (const marker of [...sessionMarkers(), "PWD"]) delete inherited[marker];
  return inherited;
}
