import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { count, quoted, quotedBlock } from "../../base/text.ts";
import { visible } from "../../base/visible.ts";
import { type Context, inProject } from "../../context/context.ts";
import { refuseAllButPerson } from "../../context/own-terminal.ts";
import type { Reply } from "../../replies/reply.ts";
import { forget, type Remembered, rememberedIn } from "../../runs/rights/remembered.ts";
import { RIGHTS } from "./settle.ts";

export async function listAllowed(context: Context): Promise<Reply> {
  const commands = rememberedIn(folderOf(context), context);
  return {
    parts: commands.length > 0 ? commands.map(entryText) : ["No command is allowed from now on in this project."],
    more: commands.length > 0 ? "`agentbridge allowed revoke ID` takes one back." : undefined,
    json: () => ({ commands }),
  };
}

export async function revokeAllowed(
  context: Context,
  { ids = [], all = false }: { ids?: string[]; all?: boolean },
): Promise<Reply> {
  refuseAllButPerson(context, RIGHTS);
  const next = "Run `agentbridge allowed` to see them.";
  if (all === ids.length > 0) throw badInput("allowed revoke needs either the ids of commands or --all.", next);
  const folder = folderOf(context);
  const known = rememberedIn(folder, context).map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown !== undefined)
    throw new BridgeError("NOT_FOUND", `No command of this project has the id ${quoted(unknown, 40)}.`, next);
  const revoked = all ? known : [...new Set(ids)];
  forget(revoked, folder, context);
  return { parts: [`Took back ${count(revoked.length, "command")}.`], json: () => ({ revoked }) };
}

function folderOf(context: Context): string {
  return (context.chosenProject ? inProject(context, context.chosenProject) : context).location.folder;
}

function entryText({ id, command, folder, at }: Remembered): string {
  return `${id}, in ${quoted(folder)}, since ${at.slice(0, 10)}:\n${quotedBlock(visible(command))}`;
}
