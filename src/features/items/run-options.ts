/** What a caller may choose for the runs of a task, be it sent or asked. */
export interface OptionsRequest {
  model?: string;
  effort?: string;
  account?: string;
  worktree?: boolean;
  offline?: boolean;
  /** Each is `name[:model]`. */
  fallback?: string[];
  fallbackOn?: string[];
  maxCost?: number;
  maxTokens?: number;
  maxTimeSeconds?: number;
}
