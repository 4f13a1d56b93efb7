import { Command, CommanderError } from "commander";
import { badInput } from "../board/input.ts";
import { commandIn } from "./argv.ts";
import type { CommandSpec, GlobalOptions } from "./command.ts";
import { ACCOUNT_COMMANDS } from "./commands/accounts.ts";
import { CARE_COMMANDS } from "./commands/care.ts";
import { completionCommands } from "./commands/completion.ts";
import { CONSTITUTION_COMMANDS } from "./commands/constitution.ts";
import { ENDPOINT_COMMANDS } from "./commands/endpoints.ts";
import { GUIDANCE_COMMANDS } from "./commands/guidance.ts";
import { HOST_COMMANDS } from "./commands/hosts.ts";
import { ASSIGNEE_COMMANDS, SENDER_COMMANDS } from "./commands/lifecycle.ts";
import { LIMIT_COMMANDS } from "./commands/limits.ts";
import { NOTE_COMMANDS } from "./commands/notes.ts";
import { RAW_LOG_COMMANDS } from "./commands/raw-log.ts";
import { READING_COMMANDS } from "./commands/reading.ts";
import { REMOTE_COMMANDS } from "./commands/remote.ts";
import { RESERVATION_COMMANDS } from "./commands/reservations.ts";
import { RUN_COMMANDS } from "./commands/runs.ts";
import { SEARCH_COMMANDS } from "./commands/search.ts";
import { SERVE_COMMANDS } from "./commands/serve.ts";
import { SETUP_COMMANDS } from "./commands/setup.ts";
import { SNAPSHOT_COMMANDS } from "./commands/snapshots.ts";
import { STATUS_LINE_COMMANDS } from "./commands/status-line.ts";
import { TEAM_COMMANDS } from "./commands/team.ts";
import { TRANSFER_COMMANDS } from "./commands/transfer.ts";
import { TRUST_COMMANDS } from "./commands/trust.ts";
import { TUI_COMMANDS } from "./commands/tui.ts";
import { WORKFLOW_COMMANDS } from "./commands/workflows.ts";

const GROUPS: Record<string, CommandSpec[]> = {
  "Handing out work:": SENDER_COMMANDS,
  "Doing work:": [...ASSIGNEE_COMMANDS, ...RESERVATION_COMMANDS],
  "Running agents:": [...RUN_COMMANDS, ...SNAPSHOT_COMMANDS, ...ENDPOINT_COMMANDS, ...TRUST_COMMANDS],
  "Working past a limit:": [...LIMIT_COMMANDS, ...ACCOUNT_COMMANDS],
  "Workflows:": WORKFLOW_COMMANDS,
  "Reading:": [...READING_COMMANDS, ...SEARCH_COMMANDS],
  "Watching:": [...TUI_COMMANDS, ...SERVE_COMMANDS],
  "Team:": [...TEAM_COMMANDS, ...NOTE_COMMANDS],
  "Guidance:": [...GUIDANCE_COMMANDS, ...CONSTITUTION_COMMANDS, ...RAW_LOG_COMMANDS],
  "Bringing data in and out:": [...TRANSFER_COMMANDS, ...REMOTE_COMMANDS],
  "Installing and checking:": [...SETUP_COMMANDS, ...CARE_COMMANDS, ...completionCommands(wholeProgram)],
  "For hosts:": [...HOST_COMMANDS, ...STATUS_LINE_COMMANDS],
};

const ALL = Object.entries(GROUPS).flatMap(([group, specs]) => specs.map((spec) => ({ group, spec })));

const TOUR = [
  "send --to codex --subject 'Add a retry to the upload client'",
  "inbox --as codex",
  "claim 1 --as codex",
  "done 1 --as codex --result 'Added, with a test'",
  "wait 1",
];

const EXIT_CODES = "Exit codes: 0 done, 1 failed, 2 bad input, 3 not found, 4 conflict, 5 not allowed, 124 timed out.";

interface Parsed {
  spec: CommandSpec;
  args: (string | undefined)[];
  options: GlobalOptions;
}

/** Returns the command to run, or a text to print instead, such as the help. Throws commander's usage errors. */
export function parse(argv: string[]): Parsed | string {
  let text = "";
  const write = (output: string) => {
    text += output;
  };
  const program = bareProgram().configureOutput({ writeOut: write, writeErr: write });

  const name = commandIn(argv);
  const named = argv[0] === "--help" || argv[0] === "-h" ? [] : commandsNamed(name);
  let parsed: Parsed | undefined;
  for (const { group, spec } of named.length > 0 ? named : ALL) {
    const command = addCommand(program, group, spec).action(() => {
      refuseSwallowedFlag(command, argv);
      parsed = { spec, args: command.processedArgs, options: { ...program.opts(), ...command.opts() } };
    });
  }
  try {
    program.parse(argv, { from: "user" });
  } catch (error) {
    // With no command at all, the help is an answer for a person but not for a program.
    const isHelp = (thrown: CommanderError) => thrown.code === "commander.help" && !name && !argv.includes("--json");
    if (!(error instanceof CommanderError && (error.exitCode === 0 || isHelp(error)))) throw error;
  }
  return parsed ?? text.trimEnd();
}

/** A command's own flags, without those that every command has. */
export function flagsOf(name: string | undefined): string[] {
  const command = new Command();
  ALL.find(({ spec }) => spec.name === name)?.spec.define(command);
  return command.options.flatMap(({ long, hidden }) => (long && !hidden ? long : []));
}

export function exampleOf(name: string | undefined): string | undefined {
  return commandsNamed(name)[0]?.spec.examples[0];
}

function commandsNamed(name: string | undefined): typeof ALL {
  return ALL.filter(({ spec }) => spec.name === name || (name && spec.alias === name));
}

function wholeProgram(): Command {
  const program = bareProgram();
  for (const { group, spec } of ALL) addCommand(program, group, spec);
  return program;
}

function bareProgram(): Command {
  return (
    withGlobalOptions(new Command("agentbridge"))
      .description("One task board for all your coding agents. Installed as both agentbridge and bridge.")
      .version(VERSION)
      // Otherwise a text such as `--body --json` would be read as our own flag.
      .enablePositionalOptions()
      .helpCommand("help [command]", "Explain a command")
      .exitOverride()
      .configureHelp({ subcommandTerm: (command) => command.name() })
      .addHelpText("after", () => `${examples(TOUR)}\n\n${EXIT_CODES}`)
  );
}

function addCommand(program: Command, group: string, spec: CommandSpec): Command {
  const command = program.command(spec.name, { hidden: spec.hidden });
  if (spec.alias) command.alias(spec.alias);
  spec.define(command.helpGroup(group).summary(spec.summary).description(spec.summary));
  return withGlobalOptions(command).addHelpText("after", () => examples(spec.examples));
}

/** An empty shell variable turns `--body $TEXT --no-wake` into a body of "--no-wake", and an agent is launched. */
function refuseSwallowedFlag({ options }: Command, argv: string[]): void {
  const flag = argv[argv.indexOf("--no-wake") - 1];
  if (!options.some(({ long, required }) => required && long === flag)) return;
  throw badInput(
    `${flag} has no value before --no-wake.`,
    `Give it one, or write ${flag}=--no-wake if that is the text.`,
  );
}

function withGlobalOptions(command: Command): Command {
  return command
    .option("--as <name>", "act under this name")
    .option("--project <name>", "use this project instead of the current folder's")
    .option("--json", "print one JSON value");
}

function examples(lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  agentbridge ${line}`).join("\n")}`;
}
