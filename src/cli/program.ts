import { Command, CommanderError } from "commander";
import { badInput } from "../base/input.ts";
import { commandIn } from "./argv.ts";
import type { CommandSpec, GlobalOptions } from "./command.ts";

/** Commands, under their headings in the help. */
export type Groups = Record<string, CommandSpec[]>;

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
export function parse(argv: string[], groups: Groups): Parsed | string {
  let text = "";
  const write = (output: string) => {
    text += output;
  };
  const program = bareProgram().configureOutput({ writeOut: write, writeErr: write });

  const name = commandIn(argv);
  const named = argv[0] === "--help" || argv[0] === "-h" ? [] : commandsNamed(name, groups);
  let parsed: Parsed | undefined;
  for (const { group, spec } of named.length > 0 ? named : entriesOf(groups)) {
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

export function specOf(name: string | undefined, groups: Groups): CommandSpec | undefined {
  return commandsNamed(name, groups)[0]?.spec;
}

/** A command's own flags, without those that every command has. */
export function flagsOf(spec: CommandSpec | undefined): string[] {
  const command = new Command();
  spec?.define(command);
  return command.options.flatMap(({ long, hidden }) => (long && !hidden ? long : []));
}

export function wholeProgram(groups: Groups): Command {
  const program = bareProgram();
  for (const { group, spec } of entriesOf(groups)) addCommand(program, group, spec);
  return program;
}

function entriesOf(groups: Groups): { group: string; spec: CommandSpec }[] {
  return Object.entries(groups).flatMap(([group, specs]) => specs.map((spec) => ({ group, spec })));
}

function commandsNamed(name: string | undefined, groups: Groups) {
  return entriesOf(groups).filter(({ spec }) => spec.name === name || (name && spec.alias === name));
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
