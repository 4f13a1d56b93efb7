// The verbs that start a run and give its answer.

import { arg } from "../../args/arg.ts";
import { ORDERING_ARGS } from "../../args/common.ts";
import { LANDING_ARGS, RUN_ARGS } from "../../args/run-args.ts";
import { toolStem } from "../../base/tool-names.ts";
import { Run } from "../../results/runs.ts";
import type { CommandOffer, Verb } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";
import type { Asking } from "./ask-terminal.ts";

const code = () => import("./handlers.ts");
const terminal = () => import("./ask-terminal.ts");

const AGENT = "such as codex or codex:MODEL; codex@20 needs 20% of its quota left";

/** Those of a run that goes on from another, whose agent and session are known. */
export const CONTINUE_ARGS = {
  prompt: arg.text("up to 512 KiB; - is stdin", {
    isNeeded: true,
    readsStdin: true,
    hint: "All it needs: it cannot see your conversation",
  }),
  promptFile: arg.text("the prompt from a text file; - is stdin", {
    only: ["cli"],
    placeholder: "path",
    readsStdin: true,
  }),
  cwd: arg.text("where it works; here by default", { placeholder: "folder", library: false }),
  ...RUN_ARGS,
  ...LANDING_ARGS,
};

export const ASK_ARGS = {
  agent: arg.text(AGENT, {
    isNeeded: true,
    cli: { isRequired: true },
    mcp: { isNeeded: false, hint: "A name from `providers`. Without it, `phase` and `needs` choose" },
  }),
  ...CONTINUE_ARGS,
  session: arg.text("continue the session of this run, or with this sessionId", {
    placeholder: "run",
    hint: "A run's id, to continue its conversation",
  }),
  continue: arg.flag("continue your last session with this agent in this folder", { only: ["cli"] }),
  args: arg.repeated("more arguments for the agent's program; they are not stored, and no fallback gets them", {
    only: ["library"],
  }),
  mcpServers: arg.servers("more MCP servers; they are not stored, and no fallback gets them", { only: ["library"] }),
};

const words = ["agent", "prompt"] as const;
const heading = "Running agents";

/** Whoever reads their JSON expects a run's result. */
function commandOf(name: Asking, examples: string[]): CommandOffer {
  return {
    heading,
    examples,
    refuseAsJson: async (error) => (await terminal()).refuse(error, name, undefined, { json: true }),
  };
}

function askVerb(name: Asking, summary: string, example: string): Verb {
  const several = { help: "with commas between, such as claude,codex:MODEL", placeholder: "agents" };
  return verb({
    name,
    summary,
    args: { ...ASK_ARGS, agent: { ...ASK_ARGS.agent, ...(name !== "run" && several) } },
    words,
    cli: commandOf(name, [example]),
    inTerminal: async (args, line) => (await terminal()).runAsk(name, args, line),
  });
}

export const ASK_VERBS = [
  verb({
    name: "ask",
    summary: "Run an agent headless, and print its answer",
    args: {
      ...ASK_ARGS,
      phase: arg.text("", { only: ["mcp"], hint: "Such as plan, implement or review" }),
      needs: arg.list("", { only: ["mcp"], hint: "Such as images or sandbox" }),
      dispatch: arg.flag("", { only: ["mcp"], hint: "Return at once" }),
    },
    words,
    isDestructive: true,
    isOpenWorld: true,
    cli: commandOf("ask", [
      "ask codex 'What does src/cart.ts do?'",
      "ask claude:sonnet 'Fix the failing test' --permissions edit --fallback codex",
      "ask gemini 'List the risks' --schema risks.json --json",
    ]),
    mcp: {
      name: "run_agent",
      toolsets: ["runs"],
      description: "Ask any agent, with every option. Returns its answer, or within 30 s a run id for wait_run.",
    },
    run: lazy(code, "askAgent"),
    inTerminal: async (args, line) => (await terminal()).runAsk("ask", args, line),
  }),
  askVerb(
    "run",
    "Ask an agent, and show its work as it goes; with --json, one event a line",
    "run claude 'Explain this repository'",
  ),
  verb({
    name: "dispatch",
    summary: "Ask an agent, and return at once; the result comes to your inbox",
    args: { ...ASK_ARGS, ...ORDERING_ARGS },
    words,
    result: Run,
    cli: commandOf("dispatch", [
      "dispatch codex 'Add tests for the cart' --permissions edit",
      "dispatch claude 'Document the cart' --permissions edit --after 12 --reviewer codex",
    ]),
    http: {
      at: "POST /api/runs",
      summary: "Start a run, with the options of `ask`. It returns at once, and outlives the server",
      status: 202,
    },
    run: lazy(code, "startRun"),
    inTerminal: async (args, line) => (await terminal()).runAsk("dispatch", args, line),
  }),
  askVerb(
    "fanout",
    "Ask several agents at once, and print every answer",
    "fanout claude,codex,gemini 'Review src/cart.ts'",
  ),
  askVerb(
    "race",
    "Ask several agents at once, and keep the first answer",
    "race claude,codex 'Why does the build fail?'",
  ),
];

/** The two short forms for one agent, which only MCP has. */
export function agentVerbs(agent: string): Verb[] {
  const { prompt, model, permissions, session, cwd } = ASK_ARGS;
  const form = (name: "ask" | "dispatch", description: string) =>
    verb({
      name: `${name} ${agent}`,
      summary: description,
      args: { prompt, model, permissions, session, cwd },
      isDestructive: true,
      isOpenWorld: true,
      mcp: { name: `${name}_${toolStem(agent)}`, toolsets: ["runs"], description },
      run: async (context, args, call) =>
        (await code()).askAgent(context, { ...args, agent, dispatch: name === "dispatch" }, call),
    });
  return [
    form("ask", `Ask ${agent}. Returns its answer, or within 30 s a run id for wait_run.`),
    form("dispatch", `Start ${agent} and return at once. Its result comes to your inbox.`),
  ];
}
