// The server's figures as the series that are drawn.
import { DAY, HOUR, MINUTE } from "../../../base/time.ts";
import type { Shape } from "../../../results/named.ts";
import type { Plot } from "../../parts/chart-canvas.tsx";
import { compact, costOf, dollars, elapsed, hueOf, knownCost, percent, tokensOf, whole } from "../../parts/format.ts";
import { plain } from "../../parts/text.tsx";

type Stats = Shape<"Stats">;
export type Figures = Stats["total"];

interface Measure extends Pick<Plot, "format" | "isCount" | "max"> {
  title: string;
  of(figures: Figures): number | null;
  /** For a figure in words, where its amount alone would say too much. */
  text?(figures: Figures): string;
  /** The agents' amounts do not add up, so they are not stacked. */
  isRate?: boolean;
}

export const MEASURES: Measure[] = [
  { title: "Runs", of: ({ runs }) => runs, format: whole, isCount: true },
  { title: "Success", of: successOf, format: percent, isRate: true, max: 100 },
  { title: "Tokens", of: ({ usage }) => tokensOf(usage), format: compact, isCount: true },
  { title: "Known cost", of: ({ usage }) => knownCost(usage), format: dollars, text: ({ usage }) => costOf(usage) },
  { title: "Fallbacks", of: ({ fallbacks }) => fallbacks, format: whole, isCount: true },
  { title: "Median duration", of: ({ medianMs }) => medianMs, format: elapsed, isRate: true },
];

export function textOf({ of, format, text }: Measure, figures: Figures): string {
  return text?.(figures) ?? format(of(figures));
}

export const RANGES = {
  "24h": { period: "hour", length: HOUR, periods: 24 },
  "7d": { period: "day", length: DAY, periods: 7 },
  "30d": { period: "day", length: DAY, periods: 30 },
};
export type Range = keyof typeof RANGES;

/** A canceled run is neither a success nor a failure. */
function successOf({ completed, failed }: Figures): number | null {
  return completed + failed > 0 ? (100 * completed) / (completed + failed) : null;
}

export function minutesEast(): number {
  return -new Date().getTimezoneOffset() || 0;
}

export function colorOf(agent: string): string {
  return `hsl(${hueOf(agent)}, 62%, 55%)`;
}

/** By the offset that the server was given, so that a change to summer time shifts no day. */
export function periodName(start: number, range: Range): string {
  const parts =
    range === "24h" ? ({ hour: "2-digit", minute: "2-digit" } as const) : ({ month: "short", day: "numeric" } as const);
  return new Date(start + minutesEast() * MINUTE).toLocaleString(undefined, { ...parts, timeZone: "UTC" });
}

export function plotByAgent({ agents }: Stats, measure: Measure): Plot {
  const series = [
    { label: measure.title, data: agents.map(measure.of), color: agents.map(({ agent }) => colorOf(agent)) },
  ];
  return { ...measure, type: "bar", labels: agents.map(({ agent }) => plain(agent)), series };
}

/** Periods without runs are drawn too, so that the axis is even. */
export function plotByTime(stats: Stats, measure: Measure, range: Range): Plot {
  const { length, periods } = RANGES[range];
  const now = Date.now();
  const latest = now - ((now + minutesEast() * MINUTE) % length);
  const byStart = new Map(stats.periods.map(({ start, agents }) => [Date.parse(start), agents]));
  // The range begins within one more period.
  const all = Array.from({ length: periods + 1 }, (_, index) => latest - (periods - index) * length);
  const starts = all.filter((start, index) => index > 0 || byStart.has(start));
  const series = stats.agents.map(({ agent }) => ({
    label: plain(agent),
    color: colorOf(agent),
    data: starts.map((start) => {
      const figures = byStart.get(start)?.find((other) => other.agent === agent);
      return figures ? measure.of(figures) : null;
    }),
  }));
  return {
    ...measure,
    type: measure.isRate ? "line" : "bar",
    labels: starts.map((start) => periodName(start, range)),
    series,
  };
}
