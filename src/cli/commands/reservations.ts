import { command, limitOption, numberUpTo } from "../command.ts";
import type { ReserveOptions } from "../reservations.ts";

const faces = () => import("../reservations.ts");

export const RESERVATION_COMMANDS = [
  command<ReserveOptions>({
    name: "reserve",
    summary: "Tell others which files you are changing; without any, list the reservations",
    examples: ["reserve src/cart.ts src/api", "reserve 'docs/**/*.{md,png}' --minutes 20", "reserve"],
    define: (reserve) =>
      reserve
        .argument("[globs...]", "up to 1,000 files, folders or globs with *, ?, ** and {a,b}")
        .option("--minutes <n>", "how long; by default as long as your claim, or else 60", numberUpTo(10_080))
        .option("--all", "list those of every work tree")
        .addOption(limitOption()),
    run: async (call) => (await faces()).runReserve(call),
  }),
  command({
    name: "unreserve",
    summary: "Give up reservations; without any named, all of yours in this work tree",
    examples: ["unreserve src/cart.ts", "unreserve"],
    define: (unreserve) => unreserve.argument("[globs...]", "as they were reserved, or a folder that holds them"),
    run: async (call) => (await faces()).runUnreserve(call),
  }),
];
