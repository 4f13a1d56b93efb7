// The commands that start another face, or serve a shell or a host. Only the command line has them.
import { arg } from "../args/arg.ts";
import { jsonText } from "../replies/reply.ts";
import { print } from "../system/print.ts";
import { lazy, type Verb, verb } from "../verbs/verb.ts";

const serving = () => import("./serve.ts");

const TOOLSETS = "board (the default), coder, advisor, team, runs";
const readOnly = arg.flag("show everything, and change nothing");
const port = (usual: number) =>
  arg.number("0 takes any free one", { least: 0, most: 65_535, isWhole: true, default: usual });

/** `allVerbs` gives every verb, these included, which are the only source of what completion offers. */
export function ownVerbs(allVerbs: () => Verb[]): Verb[] {
  return [
    verb({
      name: "tui",
      summary: "Oversee the team in the terminal: what needs you, tasks, agents, runs and activity",
      args: {
        once: arg.flag("print one frame and exit; it needs no terminal, and acknowledges nothing"),
        run: arg.id("follow this run's output"),
      },
      cli: { heading: "Reading", examples: ["tui", "tui --project shop", "tui --once", "tui --run run-12"] },
      inTerminal: async (args, { options }) => (await import("../tui/start.ts")).startTui({ ...args, ...options }),
    }),
    verb({
      name: "ui",
      summary: "Show the dashboard in a browser",
      args: { port: port(0), readOnly, open: arg.flag("open it in the browser") },
      cli: { heading: "Reading", examples: ["ui --open", "ui --read-only --port 8788"] },
      inTerminal: async (args, terminal) => (await serving()).runServer(args, terminal, true),
    }),
    verb({
      name: "serve",
      summary: "Serve the REST API, event streams, MCP over HTTP and the dashboard",
      args: {
        port: port(8787),
        readOnly,
        host: arg.text("any but loopback needs AGENTBRIDGE_TOKEN", { placeholder: "address", default: "127.0.0.1" }),
        proxy: arg.flag("also offer the agents as models, in OpenAI's and Anthropic's API"),
        ignoreTuning: arg.flag("let the proxy drop temperature and the like, instead of refusing them"),
        toolsets: arg.list(`those of /mcp: ${TOOLSETS}`, { placeholder: "names" }),
      },
      cli: {
        heading: "For hosts",
        examples: ["serve", "serve --proxy", "serve --host 0.0.0.0 --toolsets board,advisor"],
      },
      inTerminal: async (args, terminal) => (await serving()).runServer(args, terminal, false),
    }),
    verb({
      name: "completion",
      summary: "Print the script that makes a shell complete our commands",
      args: { shell: arg.choice(["bash", "zsh", "fish"], "whose script", { isRequired: true }) },
      words: ["shell"],
      cli: {
        heading: "Installing and checking",
        examples: [
          "completion bash > ~/.local/share/bash-completion/completions/agentbridge",
          "completion fish > ~/.config/fish/completions/agentbridge.fish",
        ],
      },
      async inTerminal({ shell }, { options }) {
        const script = (await import("./completion-script.ts")).scriptFor(shell);
        await print(1, options.json ? jsonText({ shell, script }) : script);
      },
    }),
    verb({
      name: "complete",
      summary: "Tell a completion script what the last of these words may become",
      args: { words: arg.repeated("the line so far") },
      words: ["words"],
      cli: { heading: "Installing and checking", examples: ["complete -- send --pri"], isHidden: true },
      async inTerminal({ words = [] }) {
        await print(1, await (await import("./complete.ts")).complete(allVerbs(), words));
      },
    }),
    verb({
      name: "mcp",
      summary: "Serve the board as MCP tools, on stdin and stdout",
      args: { toolsets: arg.list(TOOLSETS, { placeholder: "names" }) },
      cli: { heading: "For hosts", examples: ["mcp", "mcp --toolsets board,advisor --as advisor"] },
      inTerminal: async (args, { options }) => (await import("../mcp/stdio.ts")).serveMcp({ ...args, ...options }),
    }),
    verb({
      name: "hook",
      summary: "Check a host's session in; takes the host's JSON on stdin",
      args: {
        host: arg.text("such as claude or codex", { isRequired: true }),
        moment: arg.text("for a host whose JSON does not name it"),
      },
      words: ["host", "moment"],
      cli: { heading: "For hosts", examples: ["hook claude", "hook codex"] },
      inTerminal: async () => (await import("../hook/run.ts")).runHook(process.argv.slice(2)),
    }),
    verb({
      name: "statusline",
      summary: "Record and show Claude Code's quota and context; takes its JSON on stdin",
      cli: { heading: "For hosts", examples: ["statusline", "statusline --as reviewer"] },
      inTerminal: async () => (await import("../hook/status-line.ts")).runStatusLine(process.argv.slice(2)),
    }),
    verb({
      name: "courier",
      summary: "Deliver what waits, then exit",
      args: {
        run: arg.id("first take this run"),
        workflow: arg.id("first take this workflow"),
        from: arg.text("whose environment it has", { placeholder: "folder" }),
        isPersons: arg.flag("which the person asked for"),
      },
      cli: { heading: "For hosts", examples: ["courier"], isHidden: true },
      async inTerminal(args) {
        const findNeeds = lazy(() => import("../features/needs/for-hooks.ts"), "standingNeeds");
        await (await import("../delivery/courier.ts")).runCourier(process.env, args, findNeeds);
      },
    }),
  ];
}
