import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { BridgeError } from "../base/errors.ts";
import type { Paths } from "../settings/paths.ts";
import { linkIfReadOnly, readText, realPath, writeText } from "./settings-file.ts";

const VERSION = 1;

const PATH = z.array(z.union([z.string(), z.number()]));

/** One host, wired at one scope, and the options that it was wired with. */
const INSTALL = z.object({
  id: z.string(),
  host: z.string(),
  project: z.optional(z.string()),
  toolsets: z.array(z.string()),
  /** With the `runs` toolset: the agents that could be asked when it was wired. */
  agents: z.optional(z.array(z.string())),
  /** The agents that it has a relay to. Absent without `--relays`. */
  relays: z.optional(z.array(z.string())),
  /** The version of the host that it was wired for, if that was known. */
  version: z.optional(z.string()),
  /** The variables that said where its settings are. */
  env: z.record(z.string(), z.string()),
});

const RECEIPT = z.object({
  /** The installs that need it. It goes with the last of them. */
  owners: z.array(z.string()),
  kind: z.enum(["value", "item"]),
  path: PATH,
  value: z.unknown(),
  /** What the user had in its place. */
  replaced: z.optional(z.unknown()),
});

const FILE = z.object({
  syntax: z.enum(["json", "toml", "yaml", "block", "file"]),
  isCreated: z.boolean(),
  /** The way to a read-only file. In a store such as Nix's, each change makes a new file and turns the link to it. */
  link: z.optional(z.string()),
  entries: z.array(RECEIPT),
  /** The tables and lists that were made to hold the entries. */
  containers: z.array(z.object({ path: PATH, wasNull: z.boolean() })),
  layout: z.optional(
    z.object({
      hash: z.string(),
      splices: z.array(z.object({ start: z.number(), end: z.number(), text: z.string() })),
    }),
  ),
});

const RECEIPTS = z.object({
  installs: z.array(INSTALL),
  files: z.record(z.string(), FILE),
  folders: z.array(z.string()),
});

export type Install = z.infer<typeof INSTALL>;
export type Receipt = z.infer<typeof RECEIPT>;
export type FileRecord = z.infer<typeof FILE>;
/** All that setup has added, so that uninstall takes away just that. */
export type Receipts = z.infer<typeof RECEIPTS>;

function pathOf({ trusted }: Paths): string {
  return join(trusted, "setup.json");
}

/** A damaged file counts as none: most of it can be worked out again from the hosts' settings. */
export function readReceipts(paths: Paths): Receipts {
  const json = readJson(pathOf(paths));
  if (Number(json?.version) > VERSION) {
    throw new BridgeError(
      "NEWER_FORMAT",
      `${pathOf(paths)} was written by a newer agentbridge.`,
      "Upgrade agentbridge.",
    );
  }
  const { installs = [], files = {}, folders = [] } = RECEIPTS.safeParse(json).data ?? {};
  // The user may since have moved a file into a dotfiles repository, and left a link.
  const moved = Object.entries(files).map(([file, record]) => {
    const real = realPath(record.link ?? file);
    const link = record.link ?? linkIfReadOnly(file, real);
    return [real, { ...record, link, isCreated: record.isCreated && real === file }];
  });
  return { installs, files: Object.fromEntries(moved), folders };
}

export function writeReceipts(receipts: Receipts, paths: Paths): void {
  if (receipts.installs.length === 0) rmSync(pathOf(paths), { force: true });
  else writeText(pathOf(paths), `${JSON.stringify({ version: VERSION, ...receipts }, null, 2)}\n`, 0o600);
}

function readJson(file: string): { version?: unknown } | undefined {
  try {
    return JSON.parse(readText(file) ?? "{}");
  } catch {
    return undefined;
  }
}
