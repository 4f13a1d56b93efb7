// A task's run options after an edit. They pass the same checks as those of a task that is sent.

import { fieldsOn } from "../../args/fields.ts";
import { TASK_RUN_ARGS } from "../../args/run-args.ts";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import type { RunOptions } from "../../board/model/run-options.ts";
import type { Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { chosenFor, hasOptions, type OptionsRequest } from "../items/run-options.ts";
import { optionsToSend } from "../tasks/send-options.ts";

/** The keys for what `--unset` names, as flags or as the fields of the other faces. */
export function unsetAmong(names: string[] = [], given: object): Set<string> {
  const fields = [...fieldsOn("cli", TASK_RUN_ARGS), { key: "files", name: "files" }];
  const keys = names.map((input) => {
    const field = fields.find(({ key, name }) => input === key || input === name);
    const choices = `Choose from: ${fields.map(({ name }) => name).join(", ")}.`;
    if (!field) throw badInput(`${quoted(input, 60)} is nothing that can be unset.`, choices);
    if (field.key in given) throw badInput(`You asked both to set and to unset ${field.name}.`, "Choose one.");
    return field.key;
  });
  return new Set(keys);
}

/** Undefined if they stay as they are, and null if none is left. */
export function optionsAfter(
  task: Task,
  given: OptionsRequest,
  unset: Set<string>,
  context: Context,
): RunOptions | null | undefined {
  const set = Object.entries(given).filter(([, value]) => value !== undefined);
  if (set.length === 0 && !Object.keys(TASK_RUN_ARGS).some((key) => unset.has(key))) return undefined;
  const { options, land } = task;
  // Without fallbacks of its own, the codes are for those in the settings.
  const codes = options?.routes?.length === 1 ? { fallbackOn: options.fallbackOn } : {};
  const kept = Object.entries({ ...codes, ...chosenFor(task) }).filter(
    ([key]) => !unset.has(key) && !(key === "fallbackOn" && unset.has("fallback")),
  );
  const request: OptionsRequest = Object.fromEntries([...kept, ...set]);
  if (given.worktree && land?.isInPlace)
    throw badOption(`Task ${task.id} is done in place, which does not go with --worktree.`, "Send it again with that.");
  request.worktree ||= (land?.mode ?? "files") !== "files";
  const there = { ...context, chosenProject: task.project ?? undefined, isEverywhere: true };
  const next = hasOptions(request) ? optionsToSend(request, task, there) : undefined;
  const isSame = JSON.stringify(chosenFor({ ...task, options: next })) === JSON.stringify(chosenFor(task));
  return isSame && String(next?.fallbackOn) === String(options?.fallbackOn) ? undefined : (next ?? null);
}
