import { arg } from "../../args/arg.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const terminal = () => import("./setup-terminal.ts");
const doctor = () => import("./doctor-handlers.ts");

const heading = "Installing and checking";
const hosts = (help: string) => arg.list(help, { placeholder: "hosts" });
const dryRun = arg.flag("show the changes as a diff, and write nothing");

const SETUP: CommandOffer = {
  heading,
  examples: ["setup", "setup --auto --dry-run", "setup --agent codex --as reviewer", "setup --relays", "setup status"],
};

export const INSTALL_VERBS = [
  verb({
    name: "setup",
    summary: "Connect your coding agents to the board",
    args: {
      auto: arg.flag("wire every host that is found, and ask nothing"),
      agent: hosts("wire these hosts, found or not"),
      scope: arg.choice(["user", "project"], "whose settings to change; user by default", { placeholder: "scope" }),
      toolsets: arg.list(
        "board, coder, advisor, team, runs; board,coder by default, and board,advisor for a chat app",
        {
          placeholder: "names",
        },
      ),
      relays: arg.flag("give Claude Code a subagent for each other agent, which relays a request to it", {
        opposite: "take those subagents out again",
      }),
      dryRun,
      repair: arg.flag("wire again what was wired, with the same options"),
    },
    cli: SETUP,
    inTerminal: lazy(terminal, "runSetup"),
  }),
  verb({
    name: "setup status",
    summary: "Show what is wired",
    args: { agent: hosts("only these hosts") },
    cli: SETUP,
    inTerminal: lazy(terminal, "showWiring"),
  }),
  verb({
    name: "uninstall",
    summary: "Remove what setup added; the board stays",
    args: {
      agent: hosts("only from these hosts"),
      dryRun,
      purgeData: arg.flag("also delete the data folder, with every task in it"),
    },
    cli: { heading, examples: ["uninstall", "uninstall --agent codex --dry-run", "uninstall --purge-data"] },
    inTerminal: lazy(terminal, "runUninstall"),
  }),
  verb({
    name: "doctor",
    summary: "Check the board and each host, and say how to fix a fault",
    args: {
      strict: arg.flag("exit with 1 on a warning too"),
      live: arg.flag("also make one small, paid call to each host's model, and show a notification", { mcp: false }),
    },
    isReadOnly: true,
    cli: { heading, examples: ["doctor", "doctor --strict --json", "doctor --live"] },
    mcp: {
      name: "bridge_doctor",
      toolsets: ["team"],
      description: "Check that the board and each host work, and say how to fix what does not.",
    },
    run: lazy(doctor, "diagnose"),
    inTerminal: lazy(doctor, "runDoctor"),
  }),
];
