import { arg } from "../../args/arg.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const file = (help: string) => arg.text(help, { placeholder: "file" });

const REMOTE: CommandOffer = {
  heading: "Bringing data in and out",
  summary: "Share the board between machines, through NATS JetStream",
  examples: [
    "remote connect nats://localhost:4222",
    "remote connect tls://a.example.com,tls://b.example.com,tls://c.example.com --team shop --creds ~/me.creds",
    "remote follow",
    "remote status",
    "remote disconnect",
  ],
};

export const REMOTE_VERBS = [
  verb({ name: "remote status", summary: "How this replica stands", cli: REMOTE, run: lazy(code, "showStatus") }),
  verb({
    name: "remote connect",
    summary: "Join a team, or start one",
    args: {
      url: arg.text("the server, or a cluster's with commas between; it may hold user:password@ or token@"),
      team: arg.text("one server can hold several; default by default", { placeholder: "name" }),
      setAside: arg.flag("where both hold data, keep this board in a folder of its own and take the team's"),
      replicas: arg.number("how many servers keep a new team; 3 in a cluster", { least: 0, most: 5, isWhole: true }),
      creds: file("NATS credentials"),
      nkey: file("the seed of a NATS nkey"),
      tlsCa: file("the authority that has signed the servers' certificates"),
      tlsCert: file("a client certificate"),
      tlsKey: file("its key"),
    },
    words: ["url"],
    cli: REMOTE,
    run: lazy(code, "connectTeam"),
  }),
  verb({
    name: "remote follow",
    summary: "Keep this replica current",
    cli: REMOTE,
    inTerminal: lazy(code, "followTeam"),
  }),
  verb({ name: "remote disconnect", summary: "Leave the team", cli: REMOTE, run: lazy(code, "disconnectTeam") }),
];
