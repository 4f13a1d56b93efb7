import { Argument } from "commander";
import type { AccountOptions } from "../accounts.ts";
import { command } from "../command.ts";

export const ACCOUNT_COMMANDS = [
  command<AccountOptions>({
    name: "account",
    summary: "List, add, choose or remove a host's profiles, each with its own login",
    examples: [
      "account add codex work",
      "account add codex work -- --device-auth",
      "account use codex work",
      "account use codex default",
      "account remove codex work --force",
    ],
    define: (account) =>
      account
        .addArgument(new Argument("[action]", "list by default").choices(["list", "add", "use", "remove"]))
        .argument("[agent]", "such as claude or codex")
        .argument("[name]", "the account's; default is the host's usual folder")
        .argument("[login...]", "for add, after --: more arguments for the host's login command")
        .option("--no-login", "for add: only make the folder")
        .option("--force", "for remove: delete its login and sessions too"),
    run: async (call) => (await import("../accounts.ts")).runAccount(call),
  }),
];
