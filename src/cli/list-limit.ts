import { LIST_LENGTH } from "../features/items/list-replies.ts";
import type { GlobalOptions } from "./command.ts";

export type ListOptions = { all?: boolean; limit?: number };

/** Text lists are capped, and JSON lists are whole. */
export function limitOf({ limit, json }: ListOptions & GlobalOptions): number | undefined {
  return limit ?? (json ? undefined : LIST_LENGTH);
}
