import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import type { Host } from "./host.ts";
import { OTHER_HOSTS } from "./others.ts";

export const HOSTS: readonly Host[] = [claude, codex, ...OTHER_HOSTS];

export function hostNamed(name: string | undefined): Host | undefined {
  return HOSTS.find((host) => host.name === name);
}

/** Every variable that says "inside a host's session". */
export function sessionMarkers(): string[] {
  return HOSTS.flatMap((host) =>
    [host.sessionVariable ?? [], host.pidVariable ?? [], host.sessionMarkers ?? []].flat(),
  );
}
