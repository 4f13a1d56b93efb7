import type { Env } from "../../settings/paths.ts";

export interface CommandLine {
  program: string;
  args: string[];
  cwd: string;
  env: Env;
  stdin: string;
}
