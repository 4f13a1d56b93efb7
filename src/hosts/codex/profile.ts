// The permission profile of one run. Unlike a sandbox mode, it can lock our files and open the loopback.

import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { SANDBOX } from "../../platform/facts.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { listAt } from "../launch/stream.ts";

export const PROFILE = "agentbridge-run";
const PROXY = "network_proxy";
/** Its proxy gives each command a loopback of its own on Linux. Elsewhere that would be the machine's. */
export const PROXY_ARGS = SANDBOX === "bubblewrap" ? ["-c", `features.${PROXY}=true`] : [];

/** Whether the reply to `experimentalFeature/list` has the proxy on. Without it, a loopback would be the whole network. */
export function hasProxy(reply: unknown): boolean {
  return listAt(reply, "data").some(
    (feature) => textAt(feature, "name") === PROXY && valueAt(feature, "enabled") === true,
  );
}

/** The profile of Codex's own that a run's builds on. */
export function baseProfile({ level }: LaunchRequest): string {
  return level === "edit" ? ":workspace" : ":read-only";
}

/** Values for keys of its `config.toml`. `users` is what it has loaded, whose `workspace-write` settings still count. */
export function profileSettings(request: LaunchRequest, users: unknown, isProxied: boolean): object {
  // With any path denied, even an approved command gets no network. So none is, for a file that does not exist.
  const denied = entriesOf(request.secretFiles.filter(existsSync), "deny");
  const profile = (value: object) => ({ default_permissions: PROFILE, [`permissions.${PROFILE}`]: value });
  if (request.level !== "edit") return profile({ extends: baseProfile(request), filesystem: denied });

  const own = valueAt(users, "sandbox_workspace_write");
  const roots = [...listAt(own, "writable_roots").map(String), request.dataFolder ?? []].flat();
  const filesystem = {
    ...(valueAt(own, "exclude_slash_tmp") === true && { ":slash_tmp": "read" }),
    ...(valueAt(own, "exclude_tmpdir_env_var") === true && { ":tmpdir": "read" }),
    ...entriesOf(roots.filter(isAbsolute), "write"),
    ...entriesOf(request.confinement?.locked ?? [], "read"),
    ...denied,
  };
  const isOpen = valueAt(own, "network_access") === true;
  return {
    ...profile({
      extends: baseProfile(request),
      filesystem,
      network: { enabled: isOpen || isProxied, allow_local_binding: true },
    }),
    // The proxy lets no domain through that the user has not listed.
    ...(isOpen && isProxied && { [`features.${PROXY}`]: false }),
  };
}

function entriesOf(paths: string[], access: string): object {
  return Object.fromEntries(paths.map((path) => [path, access]));
}
