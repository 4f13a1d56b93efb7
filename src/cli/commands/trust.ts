import { Argument } from "commander";
import { command } from "../command.ts";

export const TRUST_COMMANDS = [
  command({
    name: "trust",
    summary: "List, approve or revoke the repository's hooks, servers and plugins for headless runs",
    examples: ["trust", "trust approve", "trust approve .mcp.json", "trust revoke"],
    define: (trust) =>
      trust
        .addArgument(new Argument("[action]", "list by default").choices(["list", "approve", "revoke"]))
        .argument("[paths...]", "for approve: only these"),
    run: async (call) => (await import("../trust.ts")).runTrust(call),
  }),
];
