// A host whose own sandbox cannot run the task's checks has them run in ours.
import { quote } from "shell-quote";
import type { LaunchRequest, PermissionRequest } from "./launcher.ts";

/** A model likes to add a pipe to its test command, which would make it wait for the person. */
export function withChecksNamed(request: LaunchRequest): LaunchRequest {
  const checks = [...(request.confinement?.checks?.keys() ?? [])].map((command) => JSON.stringify(command));
  if (checks.length === 0) return request;
  const hint = `Most commands here wait for a person's approval. With nothing added, ${checks.join(" and ")} may run at once.`;
  return { ...request, systemPrompt: [request.systemPrompt ?? [], hint].flat().join("\n\n") };
}

/** The command to run in place of one that is a check. In another folder, the same words would mean something else. */
export function confinedCheck({ kind, subject, cwd }: PermissionRequest, request: LaunchRequest): string | undefined {
  const words = kind === "command" && cwd === request.cwd && request.confinement?.checks?.get(subject.trim());
  return words ? quote(words()) : undefined;
}
