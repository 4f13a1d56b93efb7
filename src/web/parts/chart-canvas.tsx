// Loaded only where a chart is drawn.
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useCell } from "../data/cell.ts";
import { theme } from "../data/theme.ts";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);
Chart.defaults.font = { ...Chart.defaults.font, family: getComputedStyle(document.body).fontFamily, size: 11 };

export interface Plot {
  type: "bar" | "line";
  labels: string[];
  series: { label: string; data: (number | null)[]; color: string | string[] }[];
  format(amount: number | null): string;
  isCount?: boolean;
  max?: number;
}

export function ChartCanvas({ plot, label }: { plot: Plot; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart<Plot["type"]> | undefined>(undefined);
  useCell(theme);
  useLayoutEffect(() => {
    if (!canvas.current) return;
    const settings = settingsOf(plot, getComputedStyle(canvas.current));
    if (chart.current) Object.assign(chart.current, { data: settings.data, options: settings.options }).update();
    else chart.current = new Chart(canvas.current, settings);
  });
  useLayoutEffect(() => () => chart.current?.destroy(), []);
  return <canvas ref={canvas} role="img" aria-label={label} />;
}

/** A canvas cannot read CSS variables, so the style sheet gives it the theme's colours as its own. */
function settingsOf(plot: Plot, { color, outlineColor }: CSSStyleDeclaration): ChartConfiguration<Plot["type"]> {
  const { type, labels, series, format, isCount, max } = plot;
  const stacked = type === "bar";
  const shape = stacked
    ? { maxBarThickness: 32, borderRadius: 2 }
    : { borderWidth: 2, pointRadius: 2, spanGaps: true, clip: false };
  const datasets = series.map(({ color, ...rest }) => ({
    ...rest,
    ...shape,
    backgroundColor: color,
    borderColor: color,
  }));
  return {
    type,
    data: { labels, datasets },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: {
        tooltip: {
          boxPadding: 4,
          filter: ({ raw }) => raw !== null,
          callbacks: { label: ({ dataset, parsed }) => `${dataset.label}: ${format(parsed.y)}` },
        },
      },
      scales: {
        x: {
          stacked,
          grid: { display: false },
          border: { display: false },
          ticks: { color, maxRotation: 0, autoSkipPadding: 12 },
        },
        y: {
          ...{
            stacked,
            max,
            beginAtZero: true,
            grid: { color: outlineColor, drawTicks: false },
            border: { display: false },
          },
          ticks: {
            color,
            padding: 8,
            maxTicksLimit: 5,
            precision: isCount ? 0 : undefined,
            callback: (value) => format(Number(value)),
          },
        },
      },
    },
  } as ChartConfiguration<Plot["type"]>;
}
