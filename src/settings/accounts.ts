// A host's profiles: folders beside `config.json`, which the host itself fills when the user logs in.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../hosts/common/host.ts";
import { type Env, isWithin, type Paths } from "./paths.ts";

/** Stands for the folder that the host uses by itself. */
export const USUAL_ACCOUNT = "default";

/** It is a folder's name, and may come from the board. Windows keeps some words for devices. */
export function isAccountName(name: string): boolean {
  return /^[a-z\d][a-z\d_-]{0,39}$/.test(name) && !/^(con|prn|aux|nul|(com|lpt)\d)$/.test(name);
}

export function accountsFolder({ trusted }: Paths): string {
  return join(trusted, "accounts");
}

export function accountFolder(host: Host, name: string, paths: Paths): string {
  return join(accountsFolder(paths), host.name, name);
}

export function accountsOf(host: Host, paths: Paths): string[] {
  const folder = accountFolder(host, "", paths);
  return existsSync(folder) ? readdirSync(folder).filter(isAccountName).sort() : [];
}

/** An agent's own variables, with those that put its host into this profile or, without one, keep it out of all. */
export function profileVariables(host: Host, name: string | undefined, own: Env, env: Env, paths: Paths): Env {
  if (!host.profiles) return own;
  const { variable, overrides = [] } = host.profiles;
  if (name) {
    const unset = Object.fromEntries(overrides.map((key) => [key, undefined]));
    return { ...unset, ...own, [variable]: accountFolder(host, name, paths) };
  }
  // Whoever asks may itself be at work in a profile.
  return isWithin(env[variable] || paths.home, accountsFolder(paths)) ? { [variable]: undefined, ...own } : own;
}
