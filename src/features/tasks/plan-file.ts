import * as z from "zod";
import { checksOf } from "../../args/check.ts";
import { fieldsOn } from "../../args/fields.ts";
import { PLAN_STEPS } from "../../args/plan-args.ts";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { fileReader } from "../../transfer/files.ts";
import { badRecord, check, parseJson } from "../../transfer/json.ts";

/** The tasks in a JSON file, held to the same rules as on the faces that are given JSON. */
export async function readPlan(path: string): Promise<object[]> {
  const file = await fileReader()(path);
  if (!file.text.trimStart().startsWith("["))
    throw badInput(`${file.name} is not a JSON list of tasks.`, "For a checklist, run `agentbridge import FILE`.");
  const json = parseJson(file);
  const fields = checksOf(fieldsOn("library", PLAN_STEPS.members));
  const steps = check(json, z.array(z.looseObject(fields)) as never) as object[];
  for (const [index, step] of steps.entries()) {
    const stray = Object.keys(step).find((name) => !Object.hasOwn(fields, name));
    if (stray !== undefined) throw badRecord(json.where(index, stray), `a task has no field ${quoted(stray, 60)}`);
  }
  return steps;
}
