// What can still be made out in a damaged line. It is only ever shown, since the damage may be in these very bytes.
import { firstFew } from "../../base/text.ts";

/** A user's text cannot pass for this, as its quotes are escaped. A receipt may be for a post as well as a task. */
const ITEM = /("delivery\.(?:attempted|acknowledged)",)?"task":"(\d{1,15})"/g;
const MAX_NAMED = 5;

/** Such as `task 2`. */
export function itemsIn(line: Buffer): string[] {
  const found = [...line.toString("latin1").matchAll(ITEM)];
  const tasks = new Set(found.flatMap(([, receipt, id]) => (receipt ? [] : [id])));
  return found.map(([, , id]) => `${tasks.has(id) ? "task" : "item"} ${id}`);
}

/** Goes on from a sentence about the damage. */
export function naming(items: string[]): string {
  return items.length > 0 ? `, and what is left there names ${firstFew(items, MAX_NAMED)}` : "";
}
