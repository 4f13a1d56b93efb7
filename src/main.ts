import { noteFault } from "./base/faults.ts";
import { commandIn } from "./cli/argv.ts";
import { everydayVerbs } from "./cli/everyday.ts";
import { logFaults } from "./faults/listen.ts";

export async function main(argv: string[]): Promise<void> {
  const name = argv.includes("--help") || argv.includes("-h") ? undefined : commandIn(argv);
  // A first word that is no command may be anything that the user has pasted.
  const logged = logFaults(name && /^[a-z-]{2,20}$/.test(name) ? name : "agentbridge");
  process.once("uncaughtException", (error) => {
    noteFault("running, and stopped", error);
    console.error(`Unexpected failure: ${error}\nRun \`agentbridge doctor\`, or repeat this with AGENTBRIDGE_DEBUG=1.`);
    void logged().then(() => process.exit(1));
  });

  const verbs = await everydayVerbs(name);
  // Hosts run the hook after every tool call, so it goes without the command line's parser. It also never exits with an
  // error. The same goes for the status line.
  if (name === "hook") await (await import("./hook/run.ts")).runHook(argv);
  else if (name === "statusline") await (await import("./hook/status-line.ts")).runStatusLine(argv);
  else if (verbs) await (await import("./cli/run.ts")).runCli(argv, { verbs });
  else await (await import("./cli/all-commands.ts")).runAnyCommand(argv);
  await logged();
  // All output has been written. Waiting for the garbage collector would take up to 20 ms on a large board.
  process.exit();
}
