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
  // With the server's token, an agent could act as the person.
  for (const marker of [...sessionMarkers(), "PWD", "AGENTBRIDGE_TOKEN"]) delete inherited[marker];
  return inherited;
}
