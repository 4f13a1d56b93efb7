import type { Usage } from "../../../board/usage.ts";
import type { LaunchRequest } from "../launcher.ts";

/** One style of chat API. */
export interface Api {
  path: string;
  headers(key: string | undefined): Record<string, string>;
  body(request: LaunchRequest): object;
  /** A field that some servers refuse, and the value to try then. */
  concession: { field: string; value: unknown };
  read(event: unknown): Piece;
  /** The reasons for stopping that leave an answer incomplete. */
  badEnds: string[];
}

/** What one event of the stream says. */
export interface Piece {
  model?: string;
  text?: string;
  thinking?: string;
  usage?: Usage;
  /** Why the model has stopped. The usage may still follow. */
  end?: string;
  isLast?: boolean;
}

export function earlierMessages({ history }: LaunchRequest): object[] {
  return history.flatMap(({ prompt, answer }) => [
    { role: "user", content: prompt },
    { role: "assistant", content: answer },
  ]);
}
