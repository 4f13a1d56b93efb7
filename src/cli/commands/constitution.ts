import { badInput } from "../../base/input.ts";
import { type CommandSpec, command } from "../command.ts";

export const CONSTITUTION_COMMANDS: CommandSpec[] = [
  command<{ init?: boolean }>({
    name: "constitution",
    summary: "The project's rules for agents, whole or one section",
    examples: ["constitution", "constitution §2.1", "constitution secrets", "constitution --init"],
    define: (constitution) =>
      constitution
        .argument("[section...]", "a number, a title or keywords; only reading the whole counts as reading it")
        .option("--init", "write a template to start from; never overwrites"),
    run: ({ args, options, answer }) =>
      answer(async (context) => {
        const words = args.flat();
        const replies = await import("../../features/constitution/replies.ts");
        if (words.length === 0) return options.init ? replies.initReply(context) : replies.constitutionReply(context);
        if (options.init)
          throw badInput("--init takes no section or path.", "Set CONSTITUTION_FILE to write it elsewhere.");
        return replies.sectionReply(context, words.join(" "));
      }),
  }),
];
