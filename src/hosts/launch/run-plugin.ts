// pi, OpenCode and Kilo have no sandbox and few flags, so each run loads a plugin of ours from hooks/runs.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { textAt, valueAt } from "../common/host.ts";
import { confinedCheck } from "./checks.ts";
import { HeldMessages } from "./held-messages.ts";
import type { LaunchContext, LaunchRequest, PermissionRequest } from "./launcher.ts";
import type { Channel } from "./plugin-channel.ts";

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

/**
 * While `use` runs the host, its plugin can ask for a permission, and fetch the messages that wait for the run. `more`
 * answers the questions that only this host's plugin has, by their type.
 */
export async function withPlugin(
  request: LaunchRequest,
  context: LaunchContext,
  use: (channel: Channel) => Promise<void>,
  more: Record<string, (question: unknown) => unknown> = {},
): Promise<void> {
  const { withChannel } = await import("./plugin-channel.ts");
  const messages = new HeldMessages();
  const fetched: ((isTaken: boolean) => void)[] = [];
  const answer = (question: unknown) => {
    const type = textAt(question, "type");
    if (type && Object.hasOwn(more, type)) return more[type]?.(question);
    if (type === "permission" && request.level === "edit") {
      const wanted = requestIn(question);
      const instead = confinedCheck(wanted, request);
      return instead ? { isAllowed: true, instead } : context.askPermission(wanted);
    }
    if (type === "messages") {
      const batch = messages.take();
      return batch ? { text: batch.text, id: fetched.push(batch.settle) - 1 } : {};
    }
    if (type !== "receipt") throw new Error("A run's plugin has no such question.");
    fetched[Number(valueAt(question, "id"))]?.(valueAt(question, "isTaken") === true);
    return {};
  };
  context.listen((text) => messages.add(text));
  await withChannel(answer, use).finally(() => messages.close());
}

function requestIn(question: unknown): PermissionRequest {
  const [tool, kind, subject, cwd, reason] = ["tool", "kind", "subject", "cwd", "reason"].map((name) =>
    textAt(question, name),
  );
  if (!tool || !subject || (kind !== "command" && kind !== "path")) throw new Error("That is no request.");
  return { tool, kind, subject, cwd, reason };
}

/** What hooks/runs/limits.mjs enforces. */
export function limitsOf(request: LaunchRequest, tools: string[], toolPrefixes: string[]) {
  const { level, cwd, original, commands, secretFiles } = request;
  return level === "full" ? undefined : { level, cwd, original, commands, secretFiles, tools, toolPrefixes };
}

/** Whether a tool's output is a refusal by these plugins for which nobody was asked. Asking notes a denial itself. */
export function isRefusal(output: string | undefined): boolean {
  return /^(Error: )?Denied (at the \S+ level|in an offline run): /.test(output ?? "");
}

/** The user's own name for an image is not safe as a path. */
export function imageName(mediaType: string, index: number): string {
  return `image-${index + 1}.${mediaType.replace(/^image\/|\W/g, "")}`;
}
