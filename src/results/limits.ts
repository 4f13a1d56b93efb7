import { amount, boolean, described, list, maybe, nullable, number, object, text, texts, time } from "./schema.ts";

export const Pauses = object({
  paused: described("The names that are paused. `all` stands for every agent", texts),
  except: described("The names that go on although all are paused", texts),
});

const used = { costUsd: described("Null if no run has reported one", amount), tokens: number };

export const Limits = object({
  limits: described(
    "Each limit that work waits for",
    list(
      object({
        reason: text,
        detail: text,
        tasks: texts,
        until: described("When the work goes on by itself; null if only the person can end it", nullable(time)),
      }),
    ),
  ),
  today: described(
    "Null without a budget for the day",
    nullable(object({ ...used, hasUnknownCost: boolean, dailyCostUsd: amount, dailyTokens: amount, endsAt: time })),
  ),
  budgets: described(
    "The open tasks that have one",
    list(
      object({
        taskId: text,
        subject: text,
        project: maybe,
        maxCost: amount,
        maxTokens: amount,
        maxTimeSeconds: amount,
        ...used,
        seconds: number,
        isUsedUp: boolean,
      }),
    ),
  ),
});
