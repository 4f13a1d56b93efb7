import { POST_KINDS } from "../model/post.ts";

/** `memory` is conventions and decisions together. */
export const SEARCH_KINDS = ["task", ...POST_KINDS, "memory"] as const;
export type SearchKind = (typeof SEARCH_KINDS)[number];
