import type { Closing, Post, PostDetails } from "./post.ts";

export type PostEvent =
  | PostMade
  | { type: "post.acknowledged" | "post.archived"; post: string }
  | {
      type: "post.closed";
      post: string;
      how: Closing;
      /** Those who have had it, and must hear that it is void. */
      recipients?: string[];
      wake?: true;
    }
  | { type: "post.restored"; post: string; record: Post }
  | { type: "round.closed"; project: string | null }
  | { type: "advisor.seen"; project: string | null; wantsCheckpoints?: true };

export interface PostMade extends PostDetails<string> {
  type: "post.made";
  post: string;
  /** The names that the ladder tries to reach. */
  recipients?: string[];
  wake?: true;
}
