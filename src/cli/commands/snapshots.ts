import { Argument } from "commander";
import { type CommandSpec, command, limitOption } from "../command.ts";
import type { SnapshotOptions } from "../snapshots.ts";

export const SNAPSHOT_COMMANDS: CommandSpec[] = [
  command<SnapshotOptions>({
    name: "snapshot",
    summary: "Save the work tree's files, see what has changed since, or go back",
    examples: ["snapshot create --message 'Before the refactor'", "snapshot diff", "snapshot rollback 3f9a1c2e"],
    define: (snapshot) =>
      snapshot
        .addArgument(
          new Argument("[action]", "list by default").choices(["create", "list", "diff", "rollback", "remove"]),
        )
        .argument("[snapshot]", "its id; for diff, the newest by default")
        .argument("[later]", "for diff, a second id; the work tree by default")
        .option("-m, --message <text>", "for create: what it is, in up to 200 characters")
        .option("--files <paths...>", "for rollback: only these files and folders")
        .addOption(limitOption()),
    run: async (call) => (await import("../snapshots.ts")).runSnapshot(call),
  }),
];
