import { arg } from "../../args/arg.ts";
import { limit } from "../../args/common.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const toolsets = ["runs"] as const;
const id = arg.id("its id", { isRequired: true, placeholder: "snapshot" });

const SNAPSHOT: CommandOffer = {
  heading: "Landing changes",
  summary: "Save the work tree's files, see what has changed since, or go back",
  examples: ["snapshot create 'Before the refactor'", "snapshot diff", "snapshot rollback 3f9a1c2e"],
};

export const SNAPSHOT_VERBS = [
  verb({
    name: "snapshot list",
    summary: "List the snapshots",
    args: { limit },
    isReadOnly: true,
    cli: SNAPSHOT,
    mcp: { name: "list_snapshots", toolsets, description: "List the snapshots." },
    run: lazy(code, "list"),
  }),
  verb({
    name: "snapshot create",
    summary: "Save the work tree's files",
    args: { message: arg.text("what it is, in up to 200 characters", { short: "m" }) },
    cli: { ...SNAPSHOT, shorthand: ["message"] },
    mcp: {
      name: "create_snapshot",
      toolsets,
      description: "Save the work tree's files, untracked ones too, to roll back to.",
    },
    run: lazy(code, "create"),
  }),
  verb({
    name: "snapshot diff",
    summary: "What has changed since a snapshot",
    args: {
      id: arg.id("the newest by default", { placeholder: "snapshot" }),
      to: arg.id("a second id; the work tree by default", { placeholder: "later" }),
    },
    words: ["id", "to"],
    isReadOnly: true,
    cli: SNAPSHOT,
    mcp: {
      name: "diff_snapshot",
      toolsets,
      description: "What has changed from a snapshot (default: the newest) to another (default: the work tree).",
    },
    run: lazy(code, "diff"),
  }),
  verb({
    name: "snapshot rollback",
    summary: "Put the work tree back as in a snapshot",
    args: { id, files: arg.repeated("only these files and folders", { placeholder: "paths", isOneWord: false }) },
    words: ["id"],
    isDestructive: true,
    cli: SNAPSHOT,
    mcp: {
      name: "rollback_snapshot",
      toolsets,
      description: "Put the work tree, or only `files`, back as in a snapshot. What it replaces is snapshotted first.",
    },
    run: lazy(code, "rollback"),
  }),
  verb({
    name: "snapshot remove",
    summary: "Remove a snapshot",
    args: { id },
    words: ["id"],
    cli: SNAPSHOT,
    run: lazy(code, "remove"),
  }),
];
