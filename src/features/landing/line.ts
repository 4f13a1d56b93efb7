import { posix } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { count, quoted, shorten } from "../../base/text.ts";
import type { Line, Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { withChange } from "../../runs/worktree/change.ts";
import { redacted } from "../../secrets/redactor.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";
import { fromRaw, toRaw } from "../../worktree/run-git.ts";
import { filesIn } from "../../worktree/trees/edits.ts";
import { noChange } from "./diff.ts";

const MAX_CODE_CHARACTERS = 300;
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** `FILE:LINE`, in the task's code. In a file that the task has deleted, it is a line of what that was. */
export async function lineAt(typed: string, task: Task, context: Context): Promise<Line> {
  const [, file = "", digits] = /^(.+?):([1-9]\d{0,8})(?:[-:]\d+)?$/s.exec(typed.trim()) ?? [];
  if (!digits) throw badInput(`${quoted(typed, 200)} names no line.`, "Give it as FILE:LINE, such as src/cart.ts:12.");
  const number = Number(digits);
  const line = await withChange(task, undefined, context, async (trees, { base, tree }) => {
    const files = new Map([...(await filesIn(trees, base)), ...(await filesIn(trees, tree))]);
    const path = readingsOf(file, context).find((one) => files.has(toRaw(one)));
    const next = `Run \`agentbridge diff ${task.id}\` to see its files and lines.`;
    if (path === undefined)
      throw new BridgeError("NOT_FOUND", `The code of task ${task.id} has no file ${quoted(file, 200)}.`, next);
    const text = fromRaw(
      await trees.git(["cat-file", "blob", files.get(toRaw(path))?.id ?? ""], { cutAt: MAX_FILE_BYTES }),
    );
    const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
    const code = lines[number - 1];
    if (code === undefined) throw badInput(`${quoted(path, 200)} has only ${count(lines.length, "line")}.`, next);
    return { path, number, code: shorten(redacted(code.trim(), context.env), MAX_CODE_CHARACTERS) };
  });
  if (!line) throw noChange(task);
  return line;
}

/** As the diff names it, from the caller's folder, or with the diff's own `b/`. */
function readingsOf(file: string, { location: { folder, repository } }: Context): string[] {
  const path = file.replaceAll("\\", "/");
  const full = posix.resolve(folder, path);
  const fromHere = repository && isWithin(full, repository.workTree) ? [fromRoot(full, repository.workTree)] : [];
  return [file, posix.normalize(path), ...fromHere, path.replace(/^[ab]\//, "")];
}
