// The profile for macOS's sandbox. Of the rules that fit a call, the last one counts.
import { dirname } from "node:path";

const SEATBELT = "/usr/bin/sandbox-exec";

/** Seatbelt compares real paths, and /tmp and /var are links. So none of these may lead through one. */
interface Rules {
  hidden: string[];
  /** Although they may lie in a hidden folder. */
  readable: string[];
  writable: string[];
  /** These two may lie in a writable folder. */
  readOnly: string[];
  masked: string[];
  hasNetwork: boolean;
}

/** What goes before a command. Paths go in as parameters, so that none is ever read as a rule. */
export function seatbeltWords({ hidden, readable, writable, readOnly, masked, hasNetwork }: Rules): string[] {
  const parameters: string[] = [];
  // A rule without a filter would hold for every path.
  const rule = (start: string, filter: "subpath" | "literal", paths: string[]) =>
    paths.length === 0
      ? []
      : `(${start} ${paths.map((path) => `(${filter} (param "P${parameters.push(path)}"))`).join(" ")})`;
  const profile = [
    "(version 1) (allow default)",
    // The last four would have another program act for it, outside the sandbox.
    "(deny file-write* network* user-preference-write appleevent-send lsopen job-creation)",
    // Other processes could be ended, and their variables read.
    "(deny signal process-info*) (allow signal process-info* (target same-sandbox))",
    '(deny mach-lookup (global-name "com.apple.pasteboard.1"))',
    rule("deny file-read-data", "subpath", hidden),
    rule("allow file-read-data", "subpath", [...readable, ...writable]),
    // Bundlers list each folder above their own.
    rule("allow file-read-data", "literal", foldersAbove(writable)),
    '(allow file-write* (subpath "/dev"))',
    rule("allow file-write*", "subpath", writable),
    rule("deny file-read-data", "subpath", masked),
    rule("deny file-write*", "subpath", [...readOnly, ...masked]),
    // Under another name, a masked file could be read.
    rule("deny file-write-unlink", "literal", foldersAbove(masked)),
    rule("allow network*", "subpath", writable),
    hasNetwork
      ? '(allow network* (local ip) (remote ip) (literal "/private/var/run/mDNSResponder"))'
      : '(allow network-bind network-inbound (local ip "localhost:*")) (allow network-outbound (remote ip "localhost:*"))',
  ].flat();
  return [SEATBELT, ...parameters.flatMap((path, index) => ["-D", `P${index + 1}=${path}`]), "-p", profile.join("\n")];
}

function foldersAbove(paths: string[]): string[] {
  const folders = new Set(paths.map(dirname));
  // The loop also reaches those that are added while it runs.
  for (const folder of folders) folders.add(dirname(folder));
  return [...folders];
}
