import { commandIn } from "./cli/argv.ts";

async function main(argv: string[]): Promise<void> {
  // Hosts run the hook after every tool call, so it has a small bundle of its own. It also never exits with an error.
  // The same goes for the status line.
  const name = argv.includes("--help") || argv.includes("-h") ? undefined : commandIn(argv);
  if (name === "hook") await (await import("./hook/run.ts")).runHook(argv);
  else if (name === "statusline") await (await import("./hook/status-line.ts")).runStatusLine(argv);
  else await (await import("./cli/run.ts")).runCli(argv);
  // All output has been written. Waiting for the garbage collector would take up to 20 ms on a large board.
  process.exit();
}

void main(process.argv.slice(2));
