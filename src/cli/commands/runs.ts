import { Argument, type Command } from "commander";
import { RUN_ENDINGS } from "../../board/model/run.ts";
import type { RunFilter } from "../../features/runs/runs.ts";
import type { AskOptions } from "../ask.ts";
import { choice, command, limitOption, listOption, numberUpTo, repeatedOption } from "../command.ts";
import type { RunsOptions } from "../runs.ts";
import { withText } from "../text-option.ts";

const asking = () => import("../ask.ts");
const reading = () => import("../runs.ts");

const AGENT = "such as codex or codex:MODEL; codex@20 needs 20% of its quota left";
const AGENTS = "with commas between, such as claude,codex:MODEL";

/** The operation checks the values, so that every face refuses them alike. */
function withRunOptions(base: Command): Command {
  const command = base
    .option("--prompt-file <path>", "the prompt from a text file; - is stdin")
    .option("--model <model>", "the agent's own by default")
    .option("--effort <effort>", "such as low, medium or high")
    .option("--permissions <level>", "read-only (the default), plan, edit or full")
    .option("--cwd <folder>", "where it works; here by default")
    .option("--timeout <seconds>", "for each launch; 1800 by default", Number);
  return withText(command, "system-prompt", "adds to the agent's own")
    .option("--schema <file>", "a JSON Schema that the answer must fit")
    .addOption(repeatedOption("--attach <file>", "a text file or an image; - is stdin; may be repeated"))
    .option("--offline", "give it no web tools")
    .option("--session <run>", "continue the session of this run, or with this sessionId")
    .option("--continue", "continue your last session with this agent in this folder")
    .option("--fork", "continue in a copy of that session")
    .option("--ephemeral", "leave no session with the host")
    .addOption(listOption("--fallback <agents>", "who takes over at a rate limit, such as codex,ollama:MODEL"))
    .addOption(listOption("--fallback-on <codes>", "the error codes to fall back on, in place of RATE_LIMITED"))
    .option("--min-remaining-percent <n>", "start an agent only with this much quota known to be left", Number)
    .option("--wait-for-quota", "wait until one has that much, for up to six hours")
    .option("--max-quota-wait <seconds>", "wait at most this long", Number)
    .option("--account <name>", "one of the host's profiles")
    .option("--worktree", "work in a git checkout of its own")
    .addOption(listOption("--toolsets <names>", "give it our MCP server; with runs, it can ask other agents"))
    .option("--harness <host>", "the host that gives an HTTP model its tools, such as pi")
    .option("--max-cost <dollars>", "stop at this cost", Number)
    .option("--max-tokens <n>", "stop at this many tokens, in and out", Number)
    .option("--max-time <seconds>", "stop this long after asking, queue and fallbacks included", Number);
}

function asker(name: "ask" | "run" | "dispatch" | "fanout" | "race", summary: string, examples: string[]) {
  const isGroup = name === "fanout" || name === "race";
  return command<AskOptions>({
    name,
    summary,
    examples,
    define: (ask) =>
      withRunOptions(
        ask
          .argument(isGroup ? "<agents>" : "<agent>", isGroup ? AGENTS : AGENT)
          .argument("[prompt]", "up to 512 KiB; - is stdin"),
      ),
    run: async (call) => (await asking()).runAsk(name, call),
  });
}

function withFilter(command: Command): Command {
  return command
    .option("--all", "every project")
    .option("--agent <name>", "only this agent's")
    .option("--since <time>", "an age (30m, 2h, 7d) or an ISO date");
}

export const RUN_COMMANDS = [
  asker("ask", "Run an agent headless, and print its answer", [
    "ask codex 'What does src/cart.ts do?'",
    "ask claude:sonnet 'Fix the failing test' --permissions edit --fallback codex",
    "ask gemini 'List the risks' --schema risks.json --json",
  ]),
  asker("run", "Ask an agent, and show its work as it goes; with --json, one event a line", [
    "run claude 'Explain this repository'",
  ]),
  asker("dispatch", "Ask an agent, and return at once; the result comes to your inbox", [
    "dispatch codex 'Add tests for the cart' --permissions edit --worktree",
  ]),
  asker("fanout", "Ask several agents at once, and print every answer", [
    "fanout claude,codex,gemini 'Review src/cart.ts'",
  ]),
  asker("race", "Ask several agents at once, and keep the first answer", [
    "race claude,codex 'Why does the build fail?'",
  ]),
  command<RunsOptions>({
    name: "runs",
    summary: "List runs, or show, wait for, cancel, continue, keep or purge them",
    examples: [
      "runs --agent codex --status failed",
      "runs show run-12",
      "runs wait run-12 --follow",
      "runs cancel run-12",
      "runs continue run-12 'And the tests?'",
      "runs keep run-12",
      "runs purge --days 30",
    ],
    define: (runs) =>
      withRunOptions(
        withFilter(runs)
          .addArgument(
            new Argument("[action]", "list by default").choices([
              "list",
              "show",
              "wait",
              "cancel",
              "continue",
              "keep",
              "unkeep",
              "purge",
            ]),
          )
          .argument("[run]", "such as run-12")
          .argument("[prompt]", "for continue")
          .addOption(choice("--status <status>", "only runs in this state", ["queued", "running", ...RUN_ENDINGS]))
          .addOption(limitOption())
          .option("--full", "for show: do not shorten a long answer")
          .option("--follow", "for wait: show its work, from the start")
          .option("--days <n>", "for purge: of runs that ended this long ago", numberUpTo(36_500, "number"))
          .option("--dry-run", "for purge: only say what would go")
          .optionsGroup("For continue (with wait, --timeout is how long to wait):"),
      ).optionsGroup("Options:"),
    run: async (call) => (await reading()).runRuns(call),
  }),
  command({
    name: "ps",
    summary: "The runs that are at work or queued, in every project",
    examples: ["ps"],
    define: () => {},
    run: async (call) => (await reading()).runPs(call),
  }),
  command<RunFilter>({
    name: "stats",
    summary: "Runs, failures, time, tokens and cost, by agent",
    examples: ["stats", "stats --all --since 7d"],
    define: withFilter,
    run: async (call) => (await reading()).runStats(call),
  }),
  command<{ versions?: boolean }>({
    name: "providers",
    summary: "Which agents can be run here, and what each cannot do",
    examples: ["providers", "providers --versions --json"],
    define: (providers) => providers.option("--versions", "start each program to ask for its version"),
    run: async (call) => (await reading()).runProviders(call),
  }),
];
