// pi, OpenCode and Kilo have no sandbox and few flags, so each run loads a plugin of ours from hooks/runs.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { LaunchRequest } from "./launcher.ts";

/** The name under which a host knows the model at `request.endpoint`. */
export const HARNESS_PROVIDER = "agentbridge-endpoint";

/** A module that sets one of these plugins up for a run. The plugin also gets `hostPackage`, which only the host can find. */
export function pluginStub(name: string, settings: object, hostPackage?: string): string {
  const source = pathToFileURL(join(__dirname, "..", "hooks", "runs", name)).href;
  return [
    hostPackage ? `import * as host from "${hostPackage}";` : "const host = undefined;",
    `import { plugin } from ${JSON.stringify(source)};`,
    `export default plugin(${JSON.stringify(settings)}, host);\n`,
  ].join("\n");
}

/** What hooks/runs/limits.mjs enforces. */
export function limitsOf({ level, cwd, commands }: LaunchRequest, tools: string[], toolPrefixes: string[]) {
  return level === "full" ? undefined : { level, cwd, commands, tools, toolPrefixes };
}

/** Whether a tool's output is a refusal by these plugins. */
export function isRefusal(output: string | undefined): boolean {
  return /^(Error: )?Denied (at the \S+ level|in an offline run): /.test(output ?? "");
}

/** The user's own name for an image is not safe as a path. */
export function imageName(mediaType: string, index: number): string {
  return `image-${index + 1}.${mediaType.replace(/^image\/|\W/g, "")}`;
}
