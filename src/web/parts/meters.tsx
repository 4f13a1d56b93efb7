import { within } from "../../base/time.ts";
import { levelOf } from "../../board/model/meters.ts";
import { LOW_PERCENT } from "../../board/runs/quota.ts";
import type { Shape } from "../../results/named.ts";
import { useMe } from "../data/scope.ts";
import { compact, labelOf, NONE, percent } from "./format.ts";
import { Badge } from "./status.tsx";
import { Age, Words } from "./text.tsx";

export type Quota = Shape<"Quotas">["quotas"][number];

/** How full a session is. It stands out only past a threshold. */
export function Pressure({ of, prefix = "" }: { of: Shape<"RunSummary">["context"]; prefix?: string }) {
  const level = levelOf(of?.percent ?? undefined, useMe().context) ?? "normal";
  if (!of) return <>{NONE}</>;
  const text = prefix + (of.percent === null ? compact(of.tokens) : percent(of.percent));
  return level === "normal" ? <span>{text}</span> : <Badge tone={level === "warn" ? "amber" : "red"}>{text}</Badge>;
}

export function QuotaWindows({ of: { status, windows, coolUntil } }: { of: Quota }) {
  const standing = windows.filter(({ resetsAt }) => !(Date.parse(resetsAt ?? "") <= Date.now()));
  const last = standing.at(-1);
  return (
    <div class="quota">
      {standing.map(({ name, remainingPercent, resetsAt }) => (
        <div key={name} data-tone={remainingPercent < LOW_PERCENT ? "red" : status === "stale" ? "amber" : "green"}>
          <Words of={labelOf(name)} />: {status === "stale" && "at most "}
          {remainingPercent}% left{resetsAt && <span class="meta">, resets {within(resetsAt)}</span>}
          <progress max={100} value={remainingPercent} aria-hidden="true" />
        </div>
      ))}
      {last ? (
        <span class="meta">
          Read <Age at={last.readAt} />
        </span>
      ) : (
        <span>Unknown</span>
      )}
      {coolUntil && <Badge tone="red">Rate-limited, woken again {within(coolUntil)}</Badge>}
    </div>
  );
}
