import { Argument, type Command } from "commander";
import { jsonText } from "../../replies/reply.ts";
import { print } from "../../system/print.ts";
import { type CommandSpec, command } from "../command.ts";

/** `wholeProgram` gives the definitions of all commands, which are the only source of what is offered. */
export function completionCommands(wholeProgram: () => Command): CommandSpec[] {
  return [
    command({
      name: "completion",
      summary: "Print the script that makes a shell complete our commands",
      examples: [
        "completion bash > ~/.local/share/bash-completion/completions/agentbridge",
        "completion fish > ~/.config/fish/completions/agentbridge.fish",
      ],
      define: (completion) =>
        completion.addArgument(new Argument("<shell>", "whose script").choices(["bash", "zsh", "fish"])),
      async run({ args: [shell = ""], options }) {
        const script = (await import("../completion/script.ts")).scriptFor(shell);
        await print(1, options.json ? jsonText({ shell, script }) : script);
      },
    }),
    command({
      name: "complete",
      summary: "Tell a completion script what the last of these words may become",
      examples: ["complete -- send --pri"],
      hidden: true,
      define: (complete) => complete.argument("[words...]"),
      async run({ args }) {
        const { suggest } = await import("../completion/suggest.ts");
        await print(1, await suggest(wholeProgram(), args.flat().map(String)));
      },
    }),
  ];
}
