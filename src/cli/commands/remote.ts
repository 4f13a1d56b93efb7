import { Argument } from "commander";
import type { ConnectRequest } from "../../features/remote/remote-request.ts";
import { command, numberUpTo } from "../command.ts";

export const REMOTE_COMMANDS = [
  command<ConnectRequest>({
    name: "remote",
    summary: "Share the board between machines, through NATS JetStream",
    examples: [
      "remote connect nats://localhost:4222",
      "remote connect tls://a.example.com,tls://b.example.com,tls://c.example.com --team shop --creds ~/me.creds",
      "remote follow",
      "remote status",
      "remote disconnect",
    ],
    define: (remote) =>
      remote
        .addArgument(
          new Argument("[action]", "status by default").choices(["status", "connect", "follow", "disconnect"]),
        )
        .argument(
          "[url]",
          "for connect: the server, or a cluster's with commas between; it may hold user:password@ or token@",
        )
        .option("--team <name>", "one server can hold several; default by default")
        .option("--set-aside", "where both hold data, keep this board in a folder of its own and take the team's")
        .option("--replicas <n>", "how many servers keep a new team; 3 in a cluster", numberUpTo(5))
        .option("--creds <file>", "NATS credentials")
        .option("--nkey <file>", "the seed of a NATS nkey")
        .option("--tls-ca <file>", "the authority that has signed the servers' certificates")
        .option("--tls-cert <file>", "a client certificate")
        .option("--tls-key <file>", "its key"),
    run: async (call) => (await import("../remote.ts")).runRemote(call),
  }),
];
