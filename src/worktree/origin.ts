import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { READ, withPlainFile } from "../system/files.ts";
import { gitFolderOf } from "./head.ts";

/**
 * What a repository is known by on any machine: `origin`, or else its first remote, as `host/path`. Its HTTPS and SSH
 * addresses come out alike, and a password in one is left out.
 */
export function originOf(root: string): string | undefined {
  let config: string;
  try {
    config = withPlainFile(join(existsSync(join(root, ".git")) ? gitFolderOf(root) : root, "config"), READ, (fd) =>
      readFileSync(fd, "utf8"),
    );
  } catch {
    // A folder that is no repository, or has gone, has no remote.
    return undefined;
  }
  const remotes = [...config.matchAll(/^\s*\[remote "(.*)"\][^[]*?^\s*url\s*=\s*"?([^"\r\n]+)/gim)];
  const url = (remotes.find(([, name]) => name === "origin") ?? remotes[0])?.[2]?.trim();
  // An IPv6 host stands in brackets, and has colons of its own.
  const address = url?.includes("://") ? url : url?.replace(/^([^/]*\[[^/\]]+\]|[^/]{2,}?):\/?/, "ssh://$1/");
  if (!address || !URL.canParse(address)) return undefined;
  const { hostname, pathname } = new URL(address);
  // A path on one machine says nothing on another.
  return hostname ? (hostname + pathname.replace(/(\.git)?\/*$/, "")).toLowerCase().slice(0, 500) : undefined;
}
