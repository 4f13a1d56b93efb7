import { sumUsage, type Usage } from "../../board/model/usage.ts";
import { numberAt } from "../launch/stream.ts";

/** More than can be under way at once, with subagents. */
const OPEN_REPLIES = 100;

/** What one launch of Claude Code has used: exactly as of its last result, and by its replies since then. */
export class ClaudeUsage {
  readonly #isResumed: boolean;
  #settled: Usage = {};
  #olderReplies: Usage = {};
  readonly #replies = new Map<string, object>();

  constructor(isResumed: boolean) {
    this.#isResumed = isResumed;
  }

  /** A reply's figures come several times, and the later ones replace the earlier. Returns the total. */
  addReply(id: string, figures: unknown): Usage {
    this.#replies.set(id, { ...this.#replies.get(id), ...(figures as object) });
    for (const [oldest, old] of this.#replies) {
      if (this.#replies.size <= OPEN_REPLIES) break;
      this.#olderReplies = sumUsage(this.#olderReplies, fromApi(old));
      this.#replies.delete(oldest);
    }
    return sumUsage(this.#settled, this.#olderReplies, ...[...this.#replies.values()].map(fromApi));
  }

  /** Returns the total. A launch has several results if work in the background starts another turn. */
  addResult(result: Record<string, unknown>): Usage {
    // `usage` leaves subagents out, and `total_cost_usd` and `modelUsage` cover a session's earlier launches too.
    const models = Object.values(result.model_usage_since_last_result ?? {});
    this.#settled = sumUsage(this.#settled, ...(models.length > 0 ? models.map(fromModel) : [fromApi(result.usage)]));
    if (models.length === 0 && !this.#isResumed) this.#settled.costUsd = numberAt(result, "total_cost_usd");
    this.#olderReplies = {};
    this.#replies.clear();
    return this.#settled;
  }
}

export function fromApi(figures: unknown): Usage {
  return {
    inputTokens: sumAt(figures, "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
    outputTokens: numberAt(figures, "output_tokens"),
    cachedTokens: numberAt(figures, "cache_read_input_tokens"),
  };
}

function fromModel(figures: unknown): Usage {
  return {
    inputTokens: sumAt(figures, "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
    outputTokens: numberAt(figures, "outputTokens"),
    cachedTokens: numberAt(figures, "cacheReadInputTokens"),
    costUsd: numberAt(figures, "costUSD"),
  };
}

function sumAt(figures: unknown, ...keys: string[]): number | undefined {
  const found = keys.flatMap((key) => numberAt(figures, key) ?? []);
  return found.length > 0 ? found.reduce((sum, amount) => sum + amount) : undefined;
}
